import { Agent } from 'undici';
import { receive, type Receiver } from '../../../../test/rig/receiver.js';
import { hasOAuthSignature } from '../../../../test/shops/signing.js';
import { ShopHttp } from '../api/shop-http.js';
import { magento } from './magento.adapter.js';

const credentials = {
  type: 'oauth1',
  consumer_key: 'key',
  consumer_secret: 'secret',
  access_token: 'token',
  access_token_secret: 'token-secret',
} as const;
const agent = new Agent();
const servers: Receiver[] = [];

afterAll(() => Promise.all([agent.destroy(), ...servers.map((server) => server.close())]));

type Answer = object | number | ((url: URL) => object);

/** Answers each path with a body or a status, and any other with 404. `signed` gives the path that it checks. */
async function shop(routes: Record<string, Answer>, { signed = (path: string) => path, suffix = '' } = {}) {
  const server: Receiver = await receive((request, response) => {
    const url = new URL(request.url, server.url);
    const [root, path] = url.pathname.split(/(?<=\/V1\/)/);
    const checked = { origin: url.origin, pathname: root + signed(path!), searchParams: url.searchParams } as URL;
    if (!hasOAuthSignature(checked, request.headers.authorization, 'secret', 'token-secret')) return 401;
    const answer = routes[path!] ?? 404;
    if (typeof answer === 'number') return answer;
    response.end(JSON.stringify(typeof answer === 'function' ? answer(url) : answer));
  });
  servers.push(server);
  const http = new ShopHttp(agent, 'test', { max_concurrency: 4, rate_limit_per_second: 1000 });
  const api = magento.connect(http, server.url + suffix, credentials);
  const asked = (part: string) => server.requests.filter(({ url }) => url.includes(part)).length;
  return { api, asked, product: async () => magento.dto.product((await api.load('product', '5'))!) };
}

const salable = (qty: number, ...skus: string[]) => list(...skus.map((sku) => ({ sku, qty, is_salable: true })));
const list = (...items: object[]) => ({ items, total_count: items.length });
const listed = (sku: string, website_ids = [1]) => ({ id: 5, sku, price: 10, extension_attributes: { website_ids } });
const whole = (sku: string) => ({
  ...listed(sku),
  extension_attributes: { stock_item: { qty: 7, is_in_stock: true } },
});

const STORES = {
  'store/storeConfigs': [
    { code: 'default', website_id: 1 },
    { code: 'swiss', website_id: 2 },
  ],
  'store/websites': [
    { id: 1, code: 'base' },
    { id: 2, code: 'alps' },
  ],
};
const SALABLE = {
  'inventory/export-stock-salable-qty/website/base': salable(3, 'A', 'A/B'),
  'inventory/export-stock-salable-qty/website/alps': salable(4, 'A'),
};

// The last column is what Laminas makes of the path.
describe.each([
  ["a/b+c&d,e:f@g=h$i;j!k*l'm", 'a%2Fb%2Bc%26d%2Ce%3Af%40g%3Dh%24i%3Bj%21k%2Al%27m', 'a/b+c&d,e:f@g=h$i;j%21k%2Al%27m'],
  ['ü (1) #?', '%C3%BC%20%281%29%20%23%3F', '%C3%BC%20%281%29%20%23%3F'],
  ['5% 50%25', '5%25%2050%2525', '5%25%2050%25'],
])('the SKU %s', (sku, sent, normalised) => {
  const routes = { products: list(listed(sku)), [`products/${sent}`]: whole(sku) };

  test('is signed as Laminas normalises it', async () => {
    const { product, asked } = await shop(routes, { signed: (path) => path.replace(sent, () => normalised) });
    expect([(await product()).stock_quantity, asked('products/')]).toEqual([7, 1]);
  });

  test('is signed as it is sent from then on, where the shop refuses that', async () => {
    const { product, asked } = await shop(routes);
    await product();
    const before = asked('products/');
    expect([(await product()).stock_quantity, asked('products/') - before]).toEqual([7, 1]);
  });
});

test.each([400, 401, 403, 404])('a product whose SKU is refused with %i is loaded all the same', async (status) => {
  const { product } = await shop({ products: list(listed('A/B')), 'products/A%2FB': status, ...STORES, ...SALABLE });
  expect(await product()).toMatchObject({ sku: 'A/B', price: '10.00', stock_quantity: 3 });
});

test.each([
  ['', [1, 2], 3],
  ['/rest/swiss/V1', [1, 2], 4],
  ['', [2], 4],
])('with "%s" after the address, a product of the websites %j has a stock of %i', async (suffix, websites, stock) => {
  const { product } = await shop({ products: list(listed('A', websites)), ...STORES, ...SALABLE }, { suffix });
  expect((await product()).stock_quantity).toBe(stock);
});

test.each([401, 404])('where MSI answers %i, the stock item counts, and MSI is not asked each time', async (status) => {
  const refused = { 'inventory/export-stock-salable-qty/website/base': status };
  const { product, asked } = await shop({
    products: list(listed('A')),
    'products/A': whole('A'),
    ...STORES,
    ...refused,
  });
  expect([(await product()).stock_quantity, (await product()).stock_quantity, asked('inventory/')]).toEqual([7, 7, 1]);
});

test('a shop that fails is not taken for one that refuses', async () => {
  const { product } = await shop({ products: list(listed('A')), 'products/A': whole('A'), 'store/storeConfigs': 503 });
  await expect(product()).rejects.toThrow('503');
});

describe('an order that was paid, shipped and refunded', () => {
  const items = [{ item_id: 1, price: 10, qty_ordered: 1, qty_shipped: 1, row_total: 10 }];
  const order = { entity_id: 2, state: 'closed', grand_total: 10, total_paid: 10, total_refunded: 10, items };
  const shipments = Array.from({ length: 51 }, (_, at) => ({ entity_id: at + 1, order_id: 2 }));
  const shipmentsAfter = ({ searchParams }: URL) => {
    const left = shipments.slice(Number(searchParams.get('searchCriteria[filter_groups][1][filters][0][value]')));
    return { items: left.slice(0, 50), total_count: left.length };
  };

  test('is loaded with all its shipments, though invoices and credit memos are refused', async () => {
    const { api } = await shop({ 'orders/2': order, shipments: shipmentsAfter, invoices: 401, creditmemos: 401 });
    const entity = (await api.load('order', '2'))!;
    expect(magento.milestonesOf(entity, magento.dto.order(entity, { metadata_keys: [] }))).toEqual({
      paid: [{ id: '2', at: null }],
      shipped: shipments.map(({ entity_id }) => ({ id: String(entity_id), at: null })),
    });
  });
});

test('an order of which only free goods came back is loaded with its credit memo', async () => {
  const items = [{ item_id: 1, price: 0, qty_ordered: 1, qty_refunded: 1, row_total: 0 }];
  const { api } = await shop({
    'orders/2': { entity_id: 2, state: 'processing', grand_total: 0, total_refunded: 0, items },
    creditmemos: list({ entity_id: 4, order_id: 2, state: 2, grand_total: 0 }),
  });
  const { refunds } = magento.dto.order((await api.load('order', '2'))!, { metadata_keys: [] });
  expect(refunds).toMatchObject([{ id: '4', amount: '0.00' }]);
});

const BASE_STOCK = 'inventory/export-stock-salable-qty/website/base';

test("a product that none of the website's sources has is sold out, whatever the default source holds", async () => {
  const { product } = await shop({
    products: list(listed('A')),
    'products/A': whole('A'),
    ...STORES,
    [BASE_STOCK]: list(),
  });
  expect(await product()).toMatchObject({ stock_quantity: 0, in_stock: false });
});

describe('a page', () => {
  const ids = Array.from({ length: 50 }, (_, at) => at + 1);
  const products = list(...ids.map((id) => ({ ...listed(`P${id}`), id })));
  const completed = async (api, kind) => {
    const { entities } = await api.page(kind, new Date(0), undefined);
    return Promise.all(entities.map((entity) => api.complete(kind, entity)));
  };
  const quantities = async (api) =>
    (await completed(api, 'product')).map((one) => magento.dto.product(one).stock_quantity);

  test('of products takes one request for its stock, and one more for a product that may not be counted', async () => {
    const { api, asked } = await shop({
      products,
      ...STORES,
      [BASE_STOCK]: list(...ids.map((id) => ({ sku: `P${id}`, qty: id - 1, is_salable: true }))),
      'products/P1': { id: 1, extension_attributes: { stock_item: { manage_stock: false } } },
    });
    expect(await quantities(api)).toEqual([null, ...ids.slice(0, -1)]);
    expect([asked('inventory/'), asked('products/')]).toEqual([1, 1]);
  });

  test('of orders takes one request for each sort of document, and gives each order its own', async () => {
    const order = { state: 'closed', grand_total: 10, total_paid: 10, total_refunded: 10, items: [{ qty_shipped: 1 }] };
    const documents = list(...ids.map((id) => ({ entity_id: 100 + id, order_id: id })));
    const orders = list(...ids.map((entity_id) => ({ ...order, entity_id })));
    const { api, asked } = await shop({ orders, invoices: documents, shipments: documents, creditmemos: documents });
    const own = (await completed(api, 'order')).map(({ extras }) => Object.values(extras).map(({ value }) => value));
    expect(own).toEqual(documents.items.map((document) => [[document], [document], [document]]));
    expect(asked('/V1/')).toBe(4);
  });

  test('by ids fails where the search is refused, because an empty one would mean deletions', async () => {
    const { api } = await shop({ 'customers/search': 401 });
    await expect(api.loadMany!('customer', ['1', '2'])).rejects.toThrow('401');
  });
});

describe('permissions', () => {
  const searches = [
    'orders',
    'invoices',
    'shipments',
    'creditmemos',
    'customers/search',
    'store/storeViews',
    BASE_STOCK,
  ];
  const all = (answer: Answer) => Object.fromEntries([...searches, 'products'].map((path) => [path, answer]));
  const granted = { ...all(list()), products: list(listed('A')), 'products/A': whole('A') };

  test.each([
    ['all are granted', {}, []],
    ['there is no MSI', { [BASE_STOCK]: 404 }, []],
    ['there is no product yet', { products: list() }, []],
    ['the stock item is left out', { 'products/A': listed('A') }, ['Magento_CatalogInventory::cataloginventory']],
    [
      'routes are refused',
      { orders: 401, products: 401 },
      ['Magento_Sales::actions_view', 'Magento_Catalog::products'],
    ],
  ])('are named where %s', async (_, routes, ids) => {
    const { api } = await shop({ ...granted, ...routes });
    expect((await api.missingPermissions!()).map(({ name }) => /\((.*)\)/.exec(name)![1])).toEqual(ids);
  });

  test.each([
    ['wrong credentials', { ...all(401), [BASE_STOCK]: 404 }, '401'],
    ['a shop that fails', { ...granted, invoices: 500 }, '500'],
  ])('are not blamed for %s', async (_, routes, status) => {
    await expect((await shop(routes)).api.missingPermissions!()).rejects.toThrow(status);
  });
});
