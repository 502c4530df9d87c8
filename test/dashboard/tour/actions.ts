import { button } from '../browser.js';

/** The progress of a short job comes and goes. Its "Stop" is the one that the page of jobs has. */
const BUTTONS = 'main button:enabled:visible:not([role=status] *, [role=tab], [aria-expanded], [tabindex="-1"])';
/** The options that fit the stand-in shop. */
const CHOICES = ['woocommerce', 'consumer_key'];
const ROW_BOX = 'main tbody input[type=checkbox]';

/** Buttons that take away what others act on come later, and those that take all of it last. */
const turnOf = (name: string): number =>
  [
    /^(Add endpoint|Save changes|Cancel)$/,
    /^(Discard|Dismiss) 1/,
    /^(Discard|Dismiss|Delete|Withdraw|Revoke)/,
  ].findIndex((pattern) => pattern.test(name));

const namesOf = (page): Promise<string[]> =>
  page.locator(BUTTONS).evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.innerText));

/** Opens every part of the page that is folded away, and gives their number. */
export const unfold = (page) =>
  page.locator('main button[aria-expanded=false], main details:not([open]) > summary').evaluateAll(async (all) => {
    // An accordion that gets its clicks in one task opens only for the last.
    for (const one of all) await new Promise((resolve) => setTimeout(resolve, 0, one.click()));
    return all.length;
  });

/** Enters a sample into each empty field that there is one for. The browser refuses a form whose required field has none. */
async function fill(scope, samples: Record<string, string>) {
  for (const choice of CHOICES) {
    const select = scope.locator(`select:enabled:has(option[value=${choice}])`);
    if ((await select.count()) > 0) await select.selectOption(choice);
  }
  const fields = scope.locator('input:enabled:visible, textarea:visible');
  const labels = await fields.evaluateAll((all) =>
    all.map((one) => !one.value && (one.labels[0]?.innerText ?? one.ariaLabel)?.replace(/ ?\*$/, '')),
  );
  for (const [place, label] of labels.entries())
    if (samples[label]) {
      await fields.nth(place).fill(samples[label]);
      await fields.nth(place).blur();
    }
  const unfit = await fields.evaluateAll((all) => all.filter((one) => !one.validity.valid).map((one) => one.outerHTML));
  expect({ fieldsWithoutSample: unfit }).toEqual({ fieldsWithoutSample: [] });
}

async function finishDialog({ page, inspector, stock }) {
  const dialog = page.getByRole('dialog');
  await fill(dialog, stock.samples());
  await inspector.checkAccessibility('[role=dialog]');
  // This puts off the page's own next reading, which must not cross a deletion.
  if (/Delete|Withdraw/.test(inspector.step)) await inspector.refresh();
  await dialog.locator('[type=submit]').click();
  await inspector.idle();
  if ((await dialog.count()) === 0) return;
  if ((await button(dialog, 'Done').count()) === 0) throw new Error(`${inspector.step}: ${await dialog.innerText()}`);
  await inspector.checkAccessibility('[role=dialog]');
  await button(dialog, 'Done').click();
  await inspector.idle();
}

async function press(tour, name: string) {
  const { page, inspector, stock } = tour;
  const target = button(page.locator('main'), name).and(page.locator(':enabled')).first();
  if ((await target.getAttribute('type')) === 'submit')
    await fill(target.locator('xpath=ancestor::form'), stock.samples());
  await target.click();
  await inspector.idle();
  if ((await page.locator('[role=dialog]').count()) > 0) await finishDialog(tour);
  // A page reads everything again after each change, but too early for what goes on in the background.
  if (await stock.calm()) await inspector.refresh();
}

/**
 * Presses each button that the page has, or comes to have, and gives their names. With a row ticked, a page has other
 * buttons. `reopen` is called when one has led away.
 */
export async function useActions(tour, route: string, reopen: () => Promise<void>): Promise<string[]> {
  const { page, inspector } = tour;
  const used: string[] = [];
  const waiting = new Map<string, boolean>();
  const tick = async (on: boolean) => {
    if ((await page.locator(ROW_BOX).count()) > 0) await page.locator(ROW_BOX).first().setChecked(on);
  };
  const discover = async (ticked: boolean) => {
    for (const name of await namesOf(page)) if (!used.includes(name) && !waiting.has(name)) waiting.set(name, ticked);
  };
  await discover(false);
  await tick(true);
  await discover(true);
  await tick(false);

  while (waiting.size > 0) {
    // The newest goes first, so that a "Resume" follows its "Pause".
    const [name, ticked] = [...waiting].reverse().sort(([a], [b]) => turnOf(a) - turnOf(b))[0];
    inspector.step = `${route}, action "${name}"`;
    waiting.delete(name);
    used.push(name);
    const { pathname } = new URL(page.url());
    if (ticked) await tick(true);
    await press(tour, name);
    if (new URL(page.url()).pathname === pathname) await discover(false);
    else if (waiting.size > 0) await reopen();
  }
  return used;
}
