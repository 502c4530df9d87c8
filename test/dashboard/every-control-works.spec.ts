// Every filter and action of every page, as each role. Pages come from the router's source, and their filters and
// buttons from the pages themselves, so a new one is covered without a line here.
import { readFileSync } from 'node:fs';
import { clientOf } from '../api/client.js';
import { install } from '../rig/index.js';
import { enterToken, openBrowser } from './browser.js';
import { unfold, useActions } from './tour/actions.js';
import { useFilters } from './tour/filters.js';
import { trackRequests } from './tour/in-page.js';
import { inspect } from './tour/inspector.js';
import { stockOf, STORE } from './tour/stock.js';

const ROUTER = readFileSync(new URL('../../apps/dashboard/src/app/pages.tsx', import.meta.url), 'utf8');
const ROUTES = ['', ...[...ROUTER.matchAll(/path="([^"*]+)"/g)].map(([, route]) => route)];

const FOR_ADMINS = ['sources/connect', 'keys', 'erasure', 'changes'];
const FOR_STAFF = ROUTES.filter((route) => /^(rejected|sources|stores|accounts|settings)/.test(route));

/** Each role also stands for one way of looking at the pages. `does` is a sample of what the tour must find. */
const ROLES = [
  {
    role: 'portal',
    closed: [...FOR_ADMINS, ...FOR_STAFF],
    look: { viewport: { width: 390, height: 800 } },
    does: ['deliveries: Redeliver 1 selected', 'endpoints/:id: Send past events', 'endpoints/:id: Delete'],
  },
  {
    role: 'viewer',
    closed: [...FOR_ADMINS, 'endpoints/new', 'endpoints/:id/edit'],
    look: { colorScheme: 'dark' },
    does: ['events: Endpoint'],
  },
  {
    role: 'operator',
    closed: FOR_ADMINS,
    look: {},
    does: ['rejected: Dismiss all', 'stores: Resume', 'jobs: Stop', 'endpoints/:id/edit: Copy preview'],
  },
  {
    role: 'admin',
    closed: [],
    look: {},
    does: ['deliveries: To', 'sources/connect: Add receiver', 'erasure: Erase…', 'keys: Revoke'],
  },
];

let cw, browser, stock, staffTab;
beforeAll(async () => {
  cw = await install();
  [browser] = await Promise.all([openBrowser(cw, trackRequests), cw.serve()]);
  stock = await stockOf(cw);
}, 300_000);

afterAll(async () => {
  await Promise.all([browser?.close(), stock?.close()]);
  await cw.stop();
});

const watched = async (page) => ({ page, inspector: await inspect(page) });

/** Staff take turns at one tab. A fresh one would compile the page's scripts and axe anew, and run them slowly at first. */
async function enterAs(role: string, look: object) {
  const root = clientOf(cw);
  if (role === 'portal') {
    const page = await browser.tab((await root.post(`/v1/stores/${STORE}/portal-links`)).url, look);
    await page.getByRole('heading', { level: 1 }).waitFor();
    return watched(page);
  }
  const token = role === 'admin' ? cw.token : (await root.as({ role })).token;
  if (!staffTab) staffTab = await watched(await browser.signIn('/', token));
  else await changeUser(staffTab, token);
  await staffTab.page.emulateMedia({ colorScheme: 'light', ...look });
  return staffTab;
}

async function changeUser({ page, inspector }, token: string) {
  await page.getByRole('banner').getByRole('button').last().click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await enterToken(page, token);
  await inspector.idle();
  // Between two users the tab is rightly refused.
  expect(inspector.findings.splice(0).filter((finding: string) => !finding.endsWith('answered 401'))).toEqual([]);
}

test.each(ROLES)(
  'as $role, no request fails, no button is out of view, and axe finds nothing serious',
  async ({ role, closed, look, does }) => {
    const { page, inspector } = await enterAs(role, look);
    const go = async (address: string) => {
      const base = role === 'portal' ? `/portal/${STORE}` : '';
      await page.evaluate(
        `history.pushState(null, '', '${base}${address}'); dispatchEvent(new PopStateEvent('popstate'))`,
      );
      await inspector.idle();
      if ((await unfold(page)) > 0) await inspector.drawn();
    };
    const used = [];
    for (const route of ROUTES) {
      inspector.step = route;
      const open = async () => go(await stock.prepare(route));
      await (closed.includes(route) ? go(`/${route}`) : open());
      const isMissing = (await page.getByRole('heading', { name: 'Page not found' }).count()) > 0;
      expect({ route, isMissing }).toEqual({ route, isMissing: closed.includes(route) });
      // A delivery is shown on its event's page.
      if (isMissing || route === 'deliveries/:id') continue;

      await inspector.checkLayout();
      await inspector.checkAccessibility();
      const names = [
        ...(await useFilters(page, inspector, route)),
        ...(await useActions({ page, inspector, stock }, route, open)),
      ];
      used.push(...names.map((name) => `${route}: ${name}`));
    }
    inspector.step = 'search';
    await page.getByRole('search').getByRole('textbox').fill('#1001');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Events' }).waitFor();
    await inspector.idle();
    if (role === 'portal') await page.close();
    expect([...inspector.findings.splice(0), ...browser.faults.splice(0)]).toEqual([]);
    expect(used).toEqual(expect.arrayContaining(does));
  },
  300_000,
);

test('the inspector finds a pale text beside one that has passed, a nameless button and a failed request', async () => {
  const { page, inspector } = await enterAs('admin', {});
  await inspector.idle();
  await inspector.checkAccessibility();
  inspector.step = 'spoilt';
  await page.evaluate(`document.querySelector('nav a:last-child').style.color = '#ddd';
    document.querySelector('main').append(document.createElement('button'));
    fetch('/v1/nothing')`);
  await inspector.idle();
  await inspector.checkAccessibility();
  expect(inspector.findings.splice(0).sort()).toEqual(
    [/GET .* answered 404/, /button-name/, /color-contrast/].map((finding) => expect.stringMatching(finding)),
  );
});
