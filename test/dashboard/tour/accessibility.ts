import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** What axe has seen. A page or dialog that is the same for two roles is checked once. */
const checked = new Set<string>();

/** Runs in the page. */
const lookOf = (selector: string) => [
  matchMedia('(prefers-color-scheme: dark)').matches,
  innerWidth,
  ...new Set(
    [...document.querySelector(selector).querySelectorAll('main button, form :is(button, label), [role=group]')].map(
      (one) => one.ariaLabel ?? one.innerText,
    ),
  ),
];

/**
 * Runs in the page. Three quarters of axe's time go into contrast, and most of that into the menu and into rows that
 * are alike. So text is not measured again once text in the same colours, inside the same elements, has passed.
 */
function rememberContrasts() {
  const passed = new Set<string>();
  const paintOf = (element): string => {
    if (!element) return '';
    const { color, backgroundColor, backgroundImage, opacity, fontSize, fontWeight } = getComputedStyle(element);
    const own = [element.tagName, element.getAttribute('class'), color, backgroundColor, backgroundImage, opacity];
    return `${paintOf(element.parentElement)}>${own} ${fontSize} ${fontWeight}`;
  };
  const check = window.axe._audit.checks['color-contrast'];
  const { evaluate } = check;
  check.evaluate = function (element, ...more) {
    const paint = paintOf(element);
    const outcome = passed.has(paint) || evaluate.call(this, element, ...more);
    // Axe also passes text that it cannot see.
    if (outcome === true && window.axe.commons.dom.isVisibleOnScreen(element)) passed.add(paint);
    return outcome;
  };
}

/** Runs in the page. Each rule has one impact, so those that can find nothing serious are not run. */
async function seriousFindings(selector: string): Promise<string[]> {
  const lesser = window.axe._audit.rules.filter(({ impact }) => impact === 'minor' || impact === 'moderate');
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  // A notification is fading for most of its life.
  const part = { include: [selector], exclude: ['.mantine-Notifications-root'] };
  const { violations } = await window.axe.run(part, { rules, resultTypes: ['violations'], selectors: false });
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** Puts axe into a tab, which must not be reloaded. The function that it gives checks a part of the page at a step. */
export async function auditorOf(page) {
  await page.evaluate(`${AXE}; undefined`);
  await page.evaluate(rememberContrasts);
  return async (step: string, selector: string): Promise<string[]> => {
    const look = `${step} ${await page.evaluate(lookOf, selector)}`;
    if (checked.has(look)) return [];
    checked.add(look);
    return page.evaluate(seriousFindings, selector);
  };
}
