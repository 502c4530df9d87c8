import { chromium } from 'playwright-core';
import { eventually, program } from '../rig/index.js';

/** Would run a script and make an element, were it ever taken for HTML. */
export const MARKUP = `<img src=x onerror=alert(1)><blink>hi</blink>`;

/** A page lives too briefly to repay V8's last optimizing compiler, and no core is free for its helper threads. */
const SHORT_LIFE = '--js-flags=--max-opt=2 --single-threaded-gc --min-semi-space-size=32';

/** The whole browser draws its own toolbar even when it is headless, so its bare shell is taken where that can be had. */
export const launchChromium = async () =>
  chromium.launch({
    executablePath: await program('chromium-headless-shell').catch(() => program('chromium')),
    args: ['--disable-gpu', '--disable-quic', SHORT_LIFE],
  });

/** Tabs in Chromium, each with its own cookies. `faults` gathers what no page may ever do. `prelude` runs in each page first. */
export async function openBrowser(cw, prelude?: () => void) {
  const browser = await launchChromium();
  const faults = [];

  async function tab(url, look = {}) {
    const page = await browser.newPage({ baseURL: cw.apiUrl, reducedMotion: 'reduce', ...look });
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`a script opened a dialog: ${dialog.message()}`));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on(
      'request',
      (request) => /^data:/.test(request.url()) || request.url().startsWith(cw.apiUrl) || faults.push(request.url()),
    );
    if (prelude) await page.addInitScript(prelude);
    await page.goto(url);
    return page;
  }

  async function signIn(url, token = cw.token, look = {}) {
    const page = await tab(url, look);
    await enterToken(page, token);
    return page;
  }

  return { tab, signIn, faults, close: () => browser.close() };
}

export async function enterToken(page, token) {
  await page.getByLabel('API key or admin token').fill(token);
  await page.keyboard.press('Enter');
  await page.getByRole('search').waitFor();
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });

export const field = (within, label) =>
  within.getByLabel(new RegExp(`^${label}( \\*)?$`)).and(within.locator('input, textarea, select'));

export const sees = (within, text) => within.getByText(text).first().waitFor();

export const goTo = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

export const confirm = (page, name) => button(page.getByRole('dialog'), name).click();

export const shownOnce = (page, name) => page.getByRole('group', { name, exact: true }).innerText();

export const rowsOf = (page) => page.locator('tbody tr');

export const shows = (page, count) => eventually(async () => expect(await rowsOf(page).count()).toBe(count));

export async function expectNoMarkup(page) {
  expect(await page.locator('blink, img[src=x]').count()).toBe(0);
}
