import { eventually } from '../rig/index.js';
import { openMailbox } from '../rig/mailbox.js';
import { installForShop } from './bare-installation.js';
import * as heard from './receivers.js';
import type { Expected } from './test-shop.js';
import { ADDRESS, create, rest } from './woocommerce/client.js';
import { testShop } from './woocommerce/index.js';

const OWNER = 'owner@shop.test';
const MOST_ROUNDS = 12;
const PATIENCE = { timeoutMs: 180_000, everyMs: 500 };
const shop = testShop();

let cartwire, mailbox, served, receiver, notices, source;
let hasBegunToConnect = false;
const due: Expected[] = [];

const topicsThatAre = async (status: string): Promise<string[]> =>
  (await rest('GET', `webhooks?per_page=100&status=${status}`))
    .filter(({ delivery_url }) => delivery_url.endsWith(source.id))
    .map(({ topic }) => topic);

beforeAll(async () => {
  await shop.prepare();
  mailbox = await openMailbox();
  const installed = await installForShop({ CARTWIRE_SMTP_URL: mailbox.url });
  cartwire = installed.cartwire;
  cartwire.env.CARTWIRE_INGEST_URL = installed.address;
  served = await cartwire.serve();
  await cartwire.api('PATCH', '/v1/stores/default', { notify_emails: [OWNER] });
  receiver = await heard.subscribe(cartwire, { ordering: 'entity' });
  notices = await heard.subscribe(cartwire, { event_types: ['cartwire.*'] });
  hasBegunToConnect = true;
  source = await shop.connect(cartwire);
});

afterAll(async () => {
  try {
    if (hasBegunToConnect) await shop.disconnect();
  } finally {
    await Promise.all([cartwire?.stop(), mailbox?.close(), receiver?.close(), notices?.close()]);
  }
});

test('while Cartwire is stopped, WooCommerce disables the webhooks that it cannot send', async () => {
  await served.stop();
  const topics = ['order', 'product', 'customer'].flatMap((kind) => [`${kind}.created`, `${kind}.updated`]);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const order = await create('orders', { billing: ADDRESS });
    await rest('PUT', `orders/${order}`, { customer_note: 'Changed' });
    const product = await create('products', { name: 'Lamp' });
    await rest('PUT', `products/${product}`, { regular_price: '1' });
    const customer = await create('customers', { email: `${source.id}-${round}@example.com`, password: source.id });
    await rest('PUT', `customers/${customer}`, { first_name: 'Changed' });
    due.push(['order.placed', order], ['product.created', product], ['customer.created', customer]);
    await shop.flush();
    const disabled = await topicsThatAre('disabled');
    if (topics.every((topic) => disabled.includes(topic))) break;
  }
  expect(await topicsThatAre('disabled')).toEqual(expect.arrayContaining(topics));
});

test('after the day Cartwire starts, and switches the webhooks on again', async () => {
  for (const step of shop.day) due.push(...(await step.play()));
  await shop.flush();
  await cartwire.serve();
  await eventually(async () => expect(await topicsThatAre('disabled')).toEqual([]), PATIENCE);
  expect(await topicsThatAre('active')).toContain('order.updated');
});

test("the receiver ends with the shop's figures, and with each step that the shop still shows", async () => {
  const figures = await shop.figures();
  await eventually(() => heard.expectFigures(heard.eventsAt(receiver), figures), PATIENCE);
  // WooCommerce keeps nothing of an entity that came and went, or of a cancellation that was undone.
  const isLasting = ([type, id]: Expected) =>
    /\.(placed|created|paid|shipped|refunded|cancelled)$/.test(type) && figures[type.split('.')[0]]?.[id] !== null;
  const names = due.filter(isLasting).map(([type, id]) => `${type} ${id}`);
  const wanted = names.filter((name, place) => !name.startsWith('order.cancelled') || names.indexOf(name) === place);
  await eventually(() => {
    const told = heard.eventsAt(receiver).map(({ type, data }): Expected => [type, data.object.id]);
    expect(
      told
        .filter(isLasting)
        .map((step) => step.join(' '))
        .sort(),
    ).toEqual(wanted.sort());
  });
  heard.expectStepsNamed(heard.eventsAt(receiver));
  heard.expectWellFormed(heard.eventsAt(receiver));
});

test('the owner has been told, by mail and by event', async () => {
  const text = async () => (await mailbox.mailTo(OWNER)).map(({ Text }) => Text).join();
  await eventually(async () => expect(await text()).toMatch(/switched off or deleted .*order\.updated/), PATIENCE);
  const codes = heard.eventsAt(notices).flatMap(({ data }) => data.problems.map(({ code }) => code));
  expect(codes.filter((code) => code === 'webhooks_restored')).toHaveLength(1);
});

test('the next order comes by webhook', async () => {
  const signed = async () => (await cartwire.api('GET', `/v1/sources/${source.id}`)).body.activity.signed.count;
  const before = await signed();
  const order = await create('orders', { billing: ADDRESS });
  await shop.flush();
  await eventually(async () => expect(await signed()).toBeGreaterThan(before));
  await eventually(() =>
    expect(heard.storiesIn(heard.eventsAt(receiver))[`order ${order}`][0].type).toBe('order.placed'),
  );
});
