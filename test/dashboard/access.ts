import { subscribe } from '../flows/subscribe.js';
import { button, confirm, field, goTo, rowsOf, sees, shownOnce } from './browser.js';

const linksOf = (page) => page.getByRole('navigation').getByRole('link').allInnerTexts();

export function access(world) {
  test('a viewer signs in to a shared link, sees masked data and no actions, and is out once revoked', async () => {
    const { page, cw, browser } = world;
    const erp = await subscribe(cw, () => 400);
    const id = await erp.publish({ data: { object: { id: '1', email: 'buyer@example.com' } } });
    await erp.logged({ failed: 1 });
    await goTo(page, 'Keys');
    await button(page, 'Make a key').click();
    await field(page, 'Name').fill('Support desk');
    await field(page, 'Expires').selectOption('After 30 days');
    await confirm(page, 'Make key');
    const token = await shownOnce(page, 'key');
    await confirm(page, 'Done');

    const viewer = await browser.signIn(`/events/${id}`, token);
    await sees(viewer, 'Personal data is masked');
    await sees(viewer, /^Attempt 1: 400/);
    expect(await viewer.content()).not.toContain('buyer@example.com');
    expect(await button(viewer, 'Redeliver').count()).toBe(0);
    expect(await linksOf(viewer)).not.toContain('Keys');
    expect(await viewer.context().cookies()).toMatchObject([{ httpOnly: true }]);
    expect(await viewer.evaluate('document.cookie + JSON.stringify([localStorage, sessionStorage])')).not.toMatch(
      /cw[ks]_/,
    );

    await sees(rowsOf(page).filter({ hasText: 'Support desk' }), 'in 30 days');
    await button(rowsOf(page).filter({ hasText: 'Support desk' }), 'Revoke').click();
    await confirm(page, 'Revoke key');
    await field(viewer, 'API key or admin token').fill(token);
    await viewer.keyboard.press('Enter');
    await viewer.getByRole('alert').waitFor();
    await viewer.close();
  });

  test("a portal link shows one store's endpoints and no others", async () => {
    const { page, cw, browser } = world;
    await goTo(page, 'Stores');
    await button(page, 'Add store').click();
    await field(page, 'Id').fill('north');
    await field(page.getByRole('dialog'), 'Account').fill('nordic');
    await confirm(page, 'Save');
    await button(rowsOf(page).filter({ hasText: 'nordic' }), 'Portal link').click();
    await confirm(page, 'Make link');
    const link = await shownOnce(page, 'link');
    await confirm(page, 'Done');
    await subscribe(cw, undefined, { store_ids: ['north'], description: 'Northern ERP' });
    await subscribe(cw, undefined, { store_ids: ['default'] });

    const portal = await browser.tab(link);
    await sees(portal, 'Northern ERP');
    expect(portal.url()).toBe(`${cw.apiUrl}/portal/north/endpoints`);
    expect(await rowsOf(portal).count()).toBe(1);
    expect(await linksOf(portal)).toEqual(['Overview', 'Deliveries', 'Events', 'Jobs', 'Endpoints', 'Catalogue']);
    await portal.goto(link.slice(0, -2));
    await sees(portal, 'This link has expired');
    await portal.close();
  });

  test('the theme is kept, and signing out ends the session', async () => {
    const page = await world.browser.signIn('/');
    await button(page, 'Use the dark theme').click();
    await page.getByRole('banner').getByRole('button', { name: /admin/i }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    await page.reload();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect(await page.locator('html').getAttribute('data-mantine-color-scheme')).toBe('dark');
    await page.close();
  });
}
