import { Agent } from 'undici';
import { receive } from '../../../../test/rig/receiver.js';
import { hasOAuthSignature } from '../../../../test/shops/signing.js';
import { ShopHttp } from '../api/shop-http.js';
import { connect } from './woocommerce.api.js';

const credentials = { type: 'consumer_key', consumer_key: 'ck_123456', consumer_secret: 'cs_hidden' };
const agent = new Agent();
const servers = [];

afterAll(() => Promise.all([agent.destroy(), ...servers.map((server) => server.close())]));

/** `answer` gets the request's URL, and gives a body or a status. */
async function shop(answer) {
  const server = await receive((request, response) => {
    const given = answer(new URL(request.url, server.url), request);
    if (typeof given === 'number') return given;
    if (given.total !== undefined) response.setHeader('x-wp-total', given.total);
    response.statusCode = given.data?.status ?? 200;
    response.end(typeof given === 'string' ? given : JSON.stringify(given));
  });
  servers.push(server);
  const http = new ShopHttp(agent, 'test', { max_concurrency: 4, rate_limit_per_second: 1000 });
  return { ...connect(http, server.url, credentials), requests: server.requests };
}

test.each([
  '<br />\n<b>Warning</b>: Undefined key ["größe"] in <b>/theme.php</b> on line <b>3</b><br />\n',
  'Notice: a value {"a":1} was odd\n[] is empty\n',
  '<p>Debugging is on</p>',
  '\ufeff\ufeff\ufeff',
])('the JSON after %j is read', async (noise) => {
  const api = await shop(() => `${noise}{"id":7,"description":"<p>{}</p>"}`);
  expect((await api.load('product', '7')).fields.value).toEqual({ id: 7, description: '<p>{}</p>' });
});

test('a page that merely holds JSON is refused, and the error shows how it begins', async () => {
  const api = await shop(() => '<h1>Back soon</h1><script>[]</script>');
  await expect(api.probe()).rejects.toThrow('other than JSON, which begins "<h1>Back soon</h1>');
});

test('where the Authorization header is stripped, requests are signed in the query from then on', async () => {
  const api = await shop((url) => {
    const oauth = [...url.searchParams].filter(([name]) => name.startsWith('oauth_'));
    for (const [name] of oauth) url.searchParams.delete(name);
    const header = oauth.map(([name, value]) => `${name}="${encodeURIComponent(value)}"`).join();
    return hasOAuthSignature(url, header, credentials.consumer_secret) ? [] : 401;
  });
  await api.probe();
  await api.page('order', new Date());
  expect(api.requests).toHaveLength(3);
  expect(api.requests.map(({ url }) => url).join()).not.toContain('hidden');
});

test('an error shows what the shop answered, without the credentials that it repeats', async () => {
  const api = await shop((url, { headers }) => ({ message: `No: ${headers.authorization}`, data: { status: 500 } }));
  const { message } = await api.probe().catch((error) => error);
  expect(message).toContain('answered with 500. The shop said: {"message":"No: ***"');
  expect(message).not.toContain(credentials.consumer_key);
});

test.each([
  ['the web server', 404],
  ['WordPress without WooCommerce', { code: 'rest_no_route', data: { status: 404 } }],
])('a 404 from %s does not mean that an entity is deleted', async (_, answer) => {
  const api = await shop(() => answer);
  await expect(api.load('order', '1')).rejects.toThrow('404');
  await expect(api.loadMany('order', ['1'])).rejects.toThrow('404');
});

test.each([404, 301, '<h1>Welcome</h1>'])(
  'with plain permalinks, where /wp-json gives %s, the API is found',
  async (miss) => {
    const api = await shop(({ search }) => (/rest_route=\/wc\/v3\/orders&.*wp-json\/wc\//.test(search) ? [] : miss));
    await api.probe();
    await api.probe();
    expect(api.requests).toHaveLength(3);
  },
);

test('wrong keys are refused in both ways', async () => {
  await expect((await shop(() => 401)).probe()).rejects.toThrow('the credentials are wrong');
});

test.each([
  ['trash', expect.objectContaining({ trashed: true })],
  ['checkout-draft', undefined],
])('an order with the status %s does not count as there', async (status, loaded) => {
  const api = await shop(({ pathname }) => (pathname.endsWith('orders') ? [{ id: 1, status }] : { id: 1, status }));
  expect(await api.load('order', '1')).toEqual(loaded);
  expect((await api.page('order', new Date())).entities).toEqual([]);
});

test.each([0, 1, 30, 50])('a sync misses nothing when %d entities that it has passed are trashed', async (count) => {
  const all = Array.from({ length: 149 }, (_, place) => ({ id: place + 1 }));
  const listed = [...all];
  const api = await shop(({ searchParams }) =>
    listed.slice(Number(searchParams.get('offset'))).slice(0, Number(searchParams.get('per_page'))),
  );
  const found = [];
  for (let cursor, pages = 0; pages === 0 || cursor; pages++) {
    const page = await api.page('order', new Date(), cursor);
    found.push(...page.entities.map(({ fields }) => fields.value));
    cursor = page.next;
    if (pages === 0) listed.splice(0, count);
  }
  expect(found).toEqual(all);
});

async function idsInAllPages(api, kind) {
  const pages = [await api.page(kind, new Date())];
  while (pages.at(-1).next) pages.push(await api.page(kind, new Date(), pages.at(-1).next));
  return pages.flatMap(({ entities }) => entities.map(({ fields }) => fields.value.id));
}

const upTo = (count, from = 1) => Array.from({ length: count }, (_, place) => from + place);

/** A shop that counts 120 orders, and shows only some of each page. */
const shopShowing = (shown) =>
  shop(({ searchParams }) => {
    const ids = upTo(120).slice(Number(searchParams.get('offset')));
    return Object.assign(
      shown(ids.slice(0, 50)).map((id) => ({ id })),
      { total: 120 },
    );
  });

test.each([[[7]], [[49, 50, 51]], [[120]]])(
  'a sync goes on past the orders %j, which the shop counts but hides',
  async (hidden) => {
    const shown = (ids) => ids.filter((id) => !hidden.includes(id));
    expect(await idsInAllPages(await shopShowing(shown), 'order')).toEqual(shown(upTo(120)));
  },
);

test('a host that caps pages still gives all, and a list that never gets on is an error', async () => {
  expect(await idsInAllPages(await shopShowing((ids) => ids.slice(0, 20)), 'order')).toEqual(upTo(120));
  await expect(idsInAllPages(await shopShowing((ids) => ids.slice(0, 1)), 'order')).rejects.toThrow(
    'counts 120 orders',
  );
});

test.each([45, 120])(
  'a host that caps pages gives all of %d orders, though one is trashed meanwhile',
  async (count) => {
    const listed = upTo(count).map((id) => ({ id }));
    let pages = 0;
    const api = await shop(({ searchParams }) => {
      if (++pages === 3) listed.shift();
      return Object.assign(listed.slice(Number(searchParams.get('offset'))).slice(0, 20), { total: listed.length });
    });
    expect(await idsInAllPages(api, 'order')).toEqual(upTo(count));
  },
);

test('a shop with no list of all variations gives them by their parents', async () => {
  const parents = [
    { id: 1, variations: upTo(60, 100) },
    { id: 2, variations: [7, 3] },
  ];
  const api = await shop(({ pathname, searchParams }) => {
    if (pathname.endsWith('variations')) return { code: 'rest_no_route', data: { status: 404 } };
    if (pathname.endsWith('products')) return searchParams.has('include') ? [] : parents;
    return { id: Number(pathname.split('/').at(-1)) };
  });
  expect(await idsInAllPages(api, 'product')).toEqual([1, 2, 3, 7, ...upTo(60, 100)]);
});
