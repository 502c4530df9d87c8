import { once } from 'node:events';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import { clientOf } from '../api/client.js';
import { CLIENT, startIdentityProvider } from '../flows/identity-provider.js';
import { freePort, install } from '../rig/index.js';
import { selfSigned } from '../sending/fixtures.js';
import { button, confirm, field, goTo, launchChromium, rowsOf, sees, shownOnce } from './browser.js';

const ACCOUNTS = {
  operator: { name: 'Operator North', email: 'north@example.com', groups: ['staff', 'north'] },
  viewer: { email: 'viewer@example.com', groups: ['staff'] },
  told: { email: 'told@example.com', groups: ['staff'] },
  untold: { email: 'untold@example.com', groups: ['staff'] },
  outsider: { email: 'outsider@example.com', groups: ['canteen'] },
};
const GROUPS = { staff: { role: 'viewer' }, north: { role: 'operator', store_ids: ['north'] } };

let cw, root, api, provider, proxy, browser, site;

/** Ends TLS in front of the API, as an Ingress does. */
async function startProxy(port) {
  const { certificate, key } = await selfSigned('localhost');
  const server = createServer({ cert: certificate, key }, (request, response) => {
    const headers = { ...request.headers, 'x-forwarded-proto': 'https', 'x-forwarded-for': '203.0.113.7' };
    const upstream = forward(cw.apiUrl + request.url, { method: request.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(upstream.on('error', () => response.destroy()));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}

beforeAll(async () => {
  const port = await freePort();
  site = `https://127.0.0.1:${port}`;
  provider = await startIdentityProvider({
    redirectUri: `${site}/auth/callback`,
    accounts: ACCOUNTS,
    inIdToken: ['told'],
    withoutUserInfo: ['told', 'untold'],
  });
  const env = {
    CARTWIRE_KAFKA_PARTITIONS: '1',
    CARTWIRE_PUBLIC_URL: site,
    CARTWIRE_TRUSTED_PROXIES: '127.0.0.1',
    CARTWIRE_OIDC_ISSUER: provider.issuer,
    CARTWIRE_OIDC_CLIENT_ID: CLIENT.id,
    CARTWIRE_OIDC_CLIENT_SECRET: CLIENT.secret,
    CARTWIRE_OIDC_GROUPS: JSON.stringify(GROUPS),
  };
  cw = await install({ env });
  [api, proxy, browser] = await Promise.all([cw.serve(['api']), startProxy(port), launchChromium()]);
  root = clientOf(cw);
  for (const id of ['north', 'south:1.de']) await root.post('/v1/stores', { id });
}, 300_000);

afterAll(async () => {
  await browser?.close();
  proxy?.close().closeAllConnections();
  await Promise.all([provider.close(), cw.stop()]);
});

const newWindow = () => browser.newContext({ baseURL: site, ignoreHTTPSErrors: true, reducedMotion: 'reduce' });

async function open(window, url) {
  const page = await window.newPage();
  await page.goto(url);
  return page;
}

async function logIn(page, login) {
  await page.getByLabel('Login').fill(login);
  await page.keyboard.press('Enter');
}

async function signIn(login, url = '/') {
  const page = await open(await newWindow(), url);
  await page.getByRole('link', { name: 'Sign in with your company account' }).click();
  await logIn(page, login);
  return page;
}

const sessionOf = async (page) => (await page.request.get('/v1/session')).json();

async function addEndpoint(page, description) {
  await page
    .getByRole('link', { name: /^Add (your first )?endpoint/ })
    .first()
    .click();
  await field(page, 'URL').fill('http://127.0.0.1:9/');
  await field(page, 'Description').fill(description);
  await field(page, 'Description').press('Enter');
  await page.getByRole('group', { name: 'secret' }).waitFor();
  return (await root.get(`/v1/endpoints?search=${description}`)).data[0];
}

test("a person lands on the page asked for, with their groups' rights, and is named in the record", async () => {
  const page = await signIn('operator', '/endpoints?status=active');
  await page.getByRole('navigation').waitFor();
  expect(page.url()).toBe(`${site}/endpoints?status=active`);
  expect(await sessionOf(page)).toMatchObject({ role: 'operator', store_ids: ['north'], key_id: null });
  expect(await page.context().cookies(site)).toMatchObject([{ httpOnly: true, secure: true, sameSite: 'Strict' }]);

  await goTo(page, 'Stores');
  await button(rowsOf(page), 'Portal link').click();
  await confirm(page, 'Make link');
  const portal = await open(await newWindow(), await shownOnce(page, 'link'));
  await sees(portal, 'Portal of north');
  expect((await root.get('/v1/changes')).data[0]).toMatchObject({
    action: 'stores.create_portal_link',
    actor: 'Operator North <north@example.com>',
    address: '203.0.113.7',
  });
});

test.each([
  ['outsider', 'None of your groups may use Cartwire'],
  ['', 'Your identity provider did not let you sign in'],
])('the login "%s" is told why it is not let in', async (login, reason) => {
  const page = await signIn(login);
  await sees(page, reason);
  expect(await sessionOf(page)).toMatchObject({ status: 401 });
});

test('while the user info fails, an ID token that has the groups is enough, and one without is a failure', async () => {
  const page = await signIn('told');
  await page.getByRole('navigation').waitFor();
  expect(await sessionOf(page)).toMatchObject({ role: 'viewer', name: 'told@example.com' });
  const other = await signIn('untold');
  await sees(other, 'The sign-in through your identity provider failed');
  expect(await sessionOf(other)).toMatchObject({ status: 401 });
});

test('an answer of the provider counts only in the browser that asked, and leads to no other site', async () => {
  const page = await open(await newWindow(), `/auth/sign-in?next=//localhost:${new URL(provider.issuer).port}/`);
  const answered = page.waitForRequest(/\/auth\/callback/);
  await logIn(page, 'viewer');
  await page.getByRole('navigation').waitFor();
  expect(page.url()).toBe(`${site}/`);
  const other = await open(await newWindow(), (await answered).url());
  await sees(other, 'was begun in another browser');
  expect(await sessionOf(other)).toMatchObject({ status: 401 });
});

test('two portal links and a sign-in in one browser each act for themselves', async () => {
  const staff = await signIn('viewer');
  await staff.getByRole('navigation').waitFor();
  const portalOf = async (id) => {
    const page = await open(staff.context(), (await root.post(`/v1/stores/${id}/portal-links`)).url);
    await sees(page, `Portal of ${id}`);
    return page;
  };
  const [north, south] = [await portalOf('north'), await portalOf('south:1.de')];
  await north.reload();
  expect(await addEndpoint(north, 'Northern')).toMatchObject({ store_ids: ['north'] });
  expect(await addEndpoint(south, 'Southern')).toMatchObject({ store_ids: ['south:1.de'] });
  expect(await sessionOf(staff)).toMatchObject({ role: 'viewer', name: 'viewer@example.com' });
  expect((await staff.context().cookies(site)).map(({ secure, httpOnly }) => secure && httpOnly)).toEqual([
    true,
    true,
    true,
  ]);

  await cw.sql(`UPDATE sessions SET expires_at = now() WHERE portal_store_id = 'north'`);
  await north.reload();
  await sees(north, 'This link has expired');
  expect(await north.getByLabel('API key or admin token').count()).toBe(0);
});

test('a sign-in ends when its group loses its rights', async () => {
  const page = await signIn('viewer');
  await page.getByRole('navigation').waitFor();
  await api.stop();
  const narrowed = await cw.serve(['api'], { CARTWIRE_OIDC_GROUPS: JSON.stringify({ north: GROUPS.north }) });
  try {
    expect(await sessionOf(page)).toMatchObject({ status: 401 });
  } finally {
    await narrowed.stop();
    api = await cw.serve(['api']);
  }
});
