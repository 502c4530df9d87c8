import { MockAgent } from 'undici';
import { ShopHttp } from '../api/shop-http.js';
import { connect } from './shopware.api.js';
import { milestonesOf, order } from './shopware.order.js';
import { LIVE_VERSION } from './shopware.values.js';

const PAID_AT = '2026-05-04T08:00:00.000Z';
const paid = { technicalName: 'paid' };
const ORDER = { id: 'o', amountTotal: 5, transactions: [{ id: 't', updatedAt: PAID_AT, stateMachineState: paid }] };
const HISTORY = { referencedId: 't', referencedVersionId: LIVE_VERSION, createdAt: PAID_AT, toStateMachineState: paid };

/** A shop whose searches `answer` gives rows or a status. */
function shop(answer: (path: string, body: string) => unknown[] | number) {
  const asked: string[] = [];
  const agent = new MockAgent();
  agent.disableNetConnect();
  agent
    .get('https://shop.example')
    .intercept({ method: 'POST', path: () => true })
    .reply(({ path, body }) => {
      asked.push(path);
      if (path === '/api/oauth/token') return { statusCode: 200, data: { access_token: 'token', expires_in: 600 } };
      const data = answer(path, body as string);
      return typeof data === 'number' ? { statusCode: data, data: {} } : { statusCode: 200, data: { data } };
    })
    .persist();
  const http = new ShopHttp(agent, 'test', { max_concurrency: 4, rate_limit_per_second: 1000 });
  const credentials = { type: 'client_credentials' as const, client_id: 'id', client_secret: 'secret' };
  return { asked, api: connect(http, 'https://shop.example', credentials) };
}

const paymentsIn = (entity) => milestonesOf(entity, order(entity)).paid;

test('an order of a page comes with its history, as a loaded one does', async () => {
  const { api } = shop((path) => (path.endsWith('history') ? [HISTORY] : [ORDER]));
  const loaded = await api.load('order', 'o');
  const { entities } = await api.page('order', new Date(0), undefined);
  expect(paymentsIn(loaded)).toMatchObject([{ at: PAID_AT }]);
  expect([order(entities[0]), paymentsIn(entities[0])]).toEqual([order(loaded), paymentsIn(loaded)]);
});

test('an app with fewer permissions loads and syncs all the same, and is not refused again for each order', async () => {
  const { api, asked } = shop((path, body) => (/history|captures|product/.test(path + body) ? 403 : [ORDER]));
  expect(paymentsIn(await api.load('order', 'o'))).toMatchObject([{ at: null }]);
  asked.length = 0;
  expect((await api.page('order', new Date(0), undefined)).entities).toHaveLength(1);
  expect(asked).toEqual(['/api/search/order']);
  expect(await api.resolve('ordered_products', 'o')).toEqual([]);
});

test('a shop that refuses orders altogether, or fails on their history, is an error', async () => {
  await expect(shop(() => 403).api.probe()).rejects.toThrow('lack this permission');
  const failing = shop((path) => (path.endsWith('history') ? 500 : [ORDER]));
  await expect(failing.api.load('order', 'o')).rejects.toThrow('500');
});

test.each([403, 404])('a shop that answers everything with %i for a while costs no permission', async (status) => {
  let isBlocked = true;
  const { api } = shop(() => (isBlocked ? status : ['v1']));
  await expect(api.resolve('variants', 'p')).rejects.toThrow(String(status));
  isBlocked = false;
  expect(await api.resolve('variants', 'p')).toEqual([{ kind: 'product', id: 'v1' }]);
});

test('every variant of a parent is found, however many there are', async () => {
  const ids = Array.from({ length: 200 }, (_, place) => `v${place}`);
  const { api } = shop((_, body) => {
    const { page, limit } = JSON.parse(body);
    return ids.slice((page - 1) * limit, page * limit);
  });
  expect(await api.resolve('variants', 'p')).toEqual(ids.map((id) => ({ kind: 'product', id })));
});

test('a token that the shop no longer takes is replaced, once', async () => {
  const { api, asked } = shop(() => 401);
  await expect(api.load('product', 'p')).rejects.toThrow('401');
  expect(asked.filter((path) => path.endsWith('token'))).toHaveLength(2);
});

test('a capture, which Shopware gives without its state, is a payment if the id of its state is a completed one', async () => {
  const capture = (stateId: string) => ({ stateId, externalReference: `psp-${stateId}`, amount: { totalPrice: 5 } });
  const transactions = [{ ...ORDER.transactions[0], captures: [capture('a'), capture('b')] }];
  const { api, asked } = shop((path) =>
    path.endsWith('state') ? ['b'] : path.endsWith('history') ? [HISTORY] : [{ ...ORDER, transactions }],
  );
  await api.load('order', 'o');
  expect(order(await api.load('order', 'o')).payments).toMatchObject([{ transaction_id: 'psp-b', amount: '5.00' }]);
  expect(asked.filter((path) => path.endsWith('state'))).toHaveLength(1);
});

test('what a paid transaction has beyond its captures is a payment too', async () => {
  const captures = [{ stateId: 'b', externalReference: 'psp', amount: { totalPrice: 2 } }];
  const transactions = [{ ...ORDER.transactions[0], captures }];
  const { api } = shop((path) =>
    path.endsWith('state') ? ['b'] : path.endsWith('history') ? [HISTORY] : [{ ...ORDER, transactions }],
  );
  expect(order(await api.load('order', 'o')).payments).toMatchObject([
    { transaction_id: 'psp', amount: '2.00' },
    { transaction_id: null, amount: '3.00', created_at: PAID_AT },
  ]);
});

test('a row that a write pushes onto the next page counts once', async () => {
  const ids = Array.from({ length: 150 }, (_, place) => `v${place}`);
  const { api } = shop((_, body) => (JSON.parse(body).page === 1 ? ids.slice(0, 100) : ids.slice(99)));
  expect(await api.resolve('variants', 'p')).toEqual(ids.map((id) => ({ kind: 'product', id })));
});
