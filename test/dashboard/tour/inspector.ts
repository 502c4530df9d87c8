import { auditorOf } from './accessibility.js';
import { buttonsOutOfView, settle } from './in-page.js';

/** Watches a signed-in tab, and gathers what is wrong in `findings`, each with the step that led to it. */
export async function inspect(page) {
  const findings: string[] = [];
  const state = { step: '' };
  const note = (finding: string) => findings.push(`${state.step}: ${finding}`);
  page.on('requestfailed', (request) => {
    // Chromium calls a 204 aborted.
    if (request.failure().errorText !== 'net::ERR_ABORTED') note(`${request.url()} failed`);
  });
  page.on('response', (response) => {
    if (response.status() >= 400)
      note(`${response.request().method()} ${response.url()} answered ${response.status()}`);
  });

  /** Waits until the page shows all that it has asked for. */
  const idle = () => page.evaluate(settle);

  /** As `idle`, for what takes frames to open. */
  async function drawn() {
    await page.evaluate('new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))');
    await idle();
  }

  const audit = await auditorOf(page);
  const checkAccessibility = async (part = 'body') => (await audit(state.step, part)).forEach(note);

  /** Has the page read everything again, as it does when its tab comes to the front. */
  async function refresh() {
    await page.evaluate(`dispatchEvent(new Event('visibilitychange'))`);
    await idle();
  }

  async function checkLayout() {
    const hidden = await page.evaluate(buttonsOutOfView);
    if (hidden.length > 0) note(`out of view: ${hidden.join()}`);
  }

  return Object.assign(state, { findings, note, idle, drawn, refresh, checkAccessibility, checkLayout });
}
