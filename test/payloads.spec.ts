import { Webhook } from 'standardwebhooks';
import { readEnvelope, sourceOptions, writeEnvelope } from '#contracts';
import { Shops } from '#shops';
import { LatestObjects } from '#webhook';
import { clientOf } from './api/client.js';
import { closeReceivers, dataOf, inTurn, subscribe } from './flows/subscribe.js';
import { templates } from './flows/templates.js';
import { install, receive, type Installation, type Served } from './rig/index.js';
import { signedBy } from './shops/signing.js';

const opened: { close(): unknown }[] = [];
let cw: Installation;
let served: Served;
const serveWithOwnUrl = async () => (served = await cw.serve(undefined, { CARTWIRE_PUBLIC_URL: cw.apiUrl }));
beforeAll(async () => {
  cw = await install();
  await serveWithOwnUrl();
});
afterAll(async () => {
  await Promise.all([closeReceivers(), ...opened.map((thing) => thing.close())]);
  await cw.stop();
});

const ORDER = '{ "object": {"id":9007199254740993, "customer":{"email":"ada@shop.test"}, "total":19.90, "n":"\\/"} }';
const WITHOUT_CUSTOMER = '{ "object": {"id":9007199254740993, "total":19.90, "n":"\\/"} }';
const withheld_fields = ['data.object.customer'];

const publishOrder = async (type: string) => (await cw.publish(`{"type":"${type}","data":${ORDER}}`)).body.id;
const textOf = ({ body }: { body: Buffer }) => readEnvelope(body).data.toString();
const keyFor = async (endpoint_id: string) =>
  (await cw.api('POST', '/v1/keys', { role: 'viewer', endpoint_id })).body.token;

test.concurrent('a filter is checked when saved, and the log says why it passed an event by', async () => {
  const refused = await cw.api('POST', '/v1/endpoints', { url: 'http://127.0.0.1:9', filter: 'total > 100' });
  expect(refused.body).toMatchObject({ status: 422, field: 'filter', detail: expect.stringContaining('total') });

  const endpoint = await subscribe(cw, undefined, { filter: 'type.startsWith("order.") && double(data.total) > 100' });
  const [small, , large] = await endpoint.publishAll([{ data: { total: '5' } }, {}, { data: { total: '100.10' } }]);
  await endpoint.settled(large, 'delivered');
  await endpoint.logged({ delivered: 1 });
  expect((await cw.api('GET', `/v1/events/${small}/matches`)).body.data).toContainEqual(
    expect.objectContaining({ endpoint_id: endpoint.id, matched: false, reason: expect.stringContaining('filter') }),
  );
});

test.concurrent('withheld fields are cut from one endpoint only, and the log shows what was sent', async () => {
  const shipping = await subscribe(cw, undefined, { withheld_fields });
  const erp = await subscribe(cw, undefined, { event_types: [shipping.type] });
  const id = await publishOrder(shipping.type);
  const [shaped, plain] = [await shipping.settled(id, 'delivered'), await erp.settled(id, 'delivered')];

  const [request] = shipping.requests;
  expect([textOf(request), textOf(erp.requests[0])]).toEqual([WITHOUT_CUSTOMER, ORDER]);
  new Webhook(shipping.secret).verify(request.body, request.headers);
  expect(shaped.attempts[0].request_body).toBe(request.body.toString());
  expect(plain.attempts[0].request_body ?? null).toBeNull();
});

test.concurrent(
  "a thin payload's link works at once, and gives the endpoint's key no more than its share",
  async () => {
    let token = '';
    const fetched: string[] = [];
    const fetchLink = async (request: { body: Buffer }) => {
      const response = await fetch(dataOf(request).url, { headers: { authorization: `Bearer ${token}` } });
      fetched.push(await response.text());
      return response.status;
    };
    const endpoint = await subscribe(cw, fetchLink, { payload: 'thin', withheld_fields });
    token = await keyFor(endpoint.id);
    const id = await publishOrder(endpoint.type);
    expect((await endpoint.settled(id, 'delivered')).attempts).toHaveLength(1);
    expect(dataOf(endpoint.requests[0])).toEqual({
      object: { id: '9007199254740993' },
      url: `${cw.apiUrl}/v1/events/${id}`,
    });

    const other = await subscribe(cw);
    const foreign = await other.publish();
    const { id: deliveryId } = await other.settled(foreign, 'delivered');
    const read = (path: string) => cw.api('GET', path, undefined, token);
    const feed = await read('/v1/events');
    expect(feed.body.data).toMatchObject([{ id }]);
    for (const text of [fetched[0], feed.text, (await read(`/v1/events/${id}?payload=latest`)).text]) {
      expect(text).toContain(WITHOUT_CUSTOMER);
      expect(text).not.toContain('ada@');
    }
    expect((await read(`/v1/events/${foreign}`)).status).toBe(404);
    for (const path of ['/v1/deliveries', `/v1/deliveries/${deliveryId}`, `/v1/endpoints/${endpoint.id}`])
      expect((await read(path)).status).toBe(403);
  },
);

const orderAt = (load: number) =>
  `{"entity_id":7,"increment_id":"1007","state":"new","grand_total":10.0,"order_currency_code":"EUR","customer_email":"ada@shop.test","customer_note":"For bea@shop.test","load":${load}}`;

/** A shop whose one order changes with every load. */
async function changingShop(status: () => number = () => 200) {
  const shop = await receive((_, response) => void response.writeHead(status()).end(orderAt(shop.requests.length)));
  opened.push(shop);
  return { load_url: `${shop.url}/{kind}/{id}` };
}

/** A store with such a shop as its source. Ingest makes the first load, to fill the shop's thin message. */
async function storeWithShop(id: string, status?: () => number) {
  const { load_url } = await changingShop(status);
  await cw.api('POST', '/v1/stores', { id, name: id });
  const fields = { platform: 'magento', store_id: id, secret: 'the shop secret', payload: 'platform', load_url };
  const source = (await cw.api('POST', '/v1/sources', fields)).body;
  return {
    subscribe: (options: object) =>
      subscribe(cw, undefined, { event_types: ['order.updated'], store_ids: [id], ...options }),
    async changeOrder() {
      const body = '{"event_type":"order.updated","entity_id":7,"occurred_at":"2027-01-01T10:00:00Z"}';
      const request = { method: 'POST', body, headers: signedBy.magento(fields.secret, body) };
      expect((await fetch(`${cw.ingestUrl}/ingest/sources/${source.id}`, request)).status).toBe(200);
    },
  };
}

test.concurrent('latest loads once for all endpoints, and for a reader of the log', async () => {
  const store = await storeWithShop('shared');
  const published = await store.subscribe({});
  const whole = await store.subscribe({ payload: 'latest' });
  const cut = await store.subscribe({ payload: 'latest', withheld_fields: ['data.object.customer_email'] });
  await store.changeOrder();
  for (const endpoint of [published, whole, cut]) await endpoint.logged({ delivered: 1 });
  expect([published, whole, cut].map(({ requests }) => dataOf(requests[0]).object.load)).toEqual([1, 2, 2]);
  expect(textOf(cut.requests[0])).not.toContain('ada@');
  expect((await cw.api('GET', '/v1/events?store_id=shared&payload=latest')).body.data[0].data.object.load).toBe(3);
});

test.concurrent("latest does not bring back an address that was erased from somebody else's order", async () => {
  const root = clientOf(cw);
  const store = await storeWithShop('gift');
  const endpoint = await store.subscribe({ payload: 'latest', status: 'paused' });
  await store.changeOrder();
  await endpoint.logged({ held: 1 });
  await root.finished(await root.post('/v1/erasures', { store_id: 'gift', email: 'bea@shop.test' }));
  await endpoint.change({ status: 'active' });
  await endpoint.arrived(1);
  const order = { customer_email: 'ada@shop.test', customer_note: '*'.repeat(17) };
  expect(dataOf(endpoint.requests[0]).object).toMatchObject({ ...order, load: 2 });
  const { data } = await root.get('/v1/events?store_id=gift&payload=latest');
  expect(data[0].data.object).toMatchObject({ ...order, load: 3 });
});

test.concurrent('latest waits for a shop that is down, and sends a deleted object as published', async () => {
  const store = await storeWithShop('gone', inTurn(200, 503, 404));
  const endpoint = await store.subscribe({ payload: 'latest', retry_schedule_seconds: [] });
  await store.changeOrder();
  await endpoint.arrived(1);
  const { attempts, timeline } = await endpoint.settled(endpoint.requests[0].headers['webhook-id'], 'delivered');
  expect(attempts).toMatchObject([{ status_code: 200 }]);
  expect(timeline).toContainEqual(expect.objectContaining({ status: 'held', reason: 'shop_unavailable' }));
  expect(textOf(endpoint.requests[0])).toBe(`{"object":${orderAt(1)}}`);
});

test.concurrent('latest replaces the object alone, and never by a load from before the event', async () => {
  const { load_url } = await changingShop();
  const shops = new Shops({ allowedNetworks: ['127.0.0.1'], userAgent: 'Cartwire' });
  opened.push(shops);
  const options = sourceOptions.parse({ payload: 'platform' });
  const source = {
    id: 'src_1',
    platform: 'magento',
    store_id: 's',
    options,
    secrets: { secret: 's', load_url },
  } as const;
  const head = { id: 'evt_1', type: 'order.updated', schema_version: 1, store_id: 's', created_at: '2027-01-01' };
  const dataWith = (object: string) => `{"status":"sold", "object":${object}, "previous_status":"live","n":1.0}`;
  const body = writeEnvelope(head, dataWith('{"id":7}'));
  const latest = new LatestObjects(shops, { catchUpIfPossible: () => Promise.resolve(), in: () => () => undefined });
  for (const load of [1, 2]) {
    const refreshed = await latest.refresh(source, { entityId: '7', acceptedAt: Date.now(), body });
    expect(textOf({ body: refreshed })).toBe(dataWith(orderAt(load)));
  }
});

describe('templates', () => templates(() => cw));

test('without a public URL, thin is refused, and a thin endpoint waits for one rather than get a wrong link', async () => {
  const [thin, plain] = await Promise.all([subscribe(cw, undefined, { payload: 'thin' }), subscribe(cw)]);
  await served.stop();
  served = await cw.serve();

  const answers = await Promise.all([
    cw.api('POST', '/v1/endpoints', {
      url: (await cw.api('GET', `/v1/endpoints/${plain.id}`)).body.url,
      payload: 'thin',
    }),
    cw.api('PATCH', `/v1/endpoints/${plain.id}`, { payload: 'thin' }),
    cw.api('POST', `/v1/endpoints/${thin.id}/preview`, {}),
  ]);
  const namesSetting = expect.stringContaining('CARTWIRE_PUBLIC_URL');
  for (const { body } of answers) expect(body).toMatchObject({ status: 422, field: 'payload', detail: namesSetting });
  await thin.change({ max_concurrency: 2 });
  const id = await thin.publish();
  const held = await thin.settled(id, 'held');
  expect(held).toMatchObject({ reason: 'payload_error', attempts: [] });
  expect(JSON.stringify(held)).toEqual(namesSetting);
  expect(thin.requests).toEqual([]);

  await served.stop();
  served = await cw.serve(undefined, { CARTWIRE_PUBLIC_URL: 'https://cartwire.example.com/' });
  expect((await thin.settled(id, 'delivered')).attempts).toHaveLength(1);
  expect(dataOf(thin.requests[0]).url).toBe(`https://cartwire.example.com/v1/events/${id}`);

  await served.stop();
  await serveWithOwnUrl();
});
