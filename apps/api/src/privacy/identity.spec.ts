import { AddressMatcher, writeEnvelope, type ErasureWork } from '#contracts';
import type { LoggedEvent } from './erasure.repository.js';
import { Identity } from './identity.js';
import { learn } from './search.js';
import { isRejectedOf, judgeEvent } from './relevance.js';

const ANN = 'ann@example.com';
const everywhere = { storeIds: null, unplaced: true };

function event(type: string, object: Record<string, unknown>, more: Partial<LoggedEvent> = {}): LoggedEvent {
  const head = { id: 'evt_1', type, schema_version: 1, store_id: 'de', created_at: '' };
  const entity_id = (object.id as string | number | undefined)?.toString() ?? head.id;
  const body = writeEnvelope(head, JSON.stringify({ object }));
  return {
    ...head,
    entity_id,
    body,
    source_id: null,
    accepted_at: new Date(),
    erased_at: null,
    exchanged: [],
    ...more,
  };
}
const order = (id: number, customerId: number | null, email: string | null, more = {}) =>
  event('order.placed', { id, number: `#${1000 + id}`, customer: { id: customerId, email }, ...more });

type Case = [relevance: string, event: LoggedEvent];

function expectRelevance(work: Partial<ErasureWork>, cases: Case[]): void {
  const whole = { ...everywhere, ...work };
  for (const inOrder of [cases, cases.toReversed()]) {
    const events = inOrder.map(([, one]) => one);
    const identity = new Identity(whole, learn(whole, [], events));
    const shown = (relevance: string, { type, body }: LoggedEvent) =>
      `${relevance} ${type} ${body.toString().slice(90)}`;
    expect(events.map((one) => shown(judgeEvent(identity, one), one))).toEqual(inOrder.map((one) => shown(...one)));
  }
}

test.each([{ email: 'Ann@Example.com' }, { store_id: 'de', customer_id: '7' }])('%j finds all that is hers', (work) =>
  expectRelevance(work, [
    ['theirs', event('customer.updated', { id: 7, email: ANN })],
    ['theirs', order(1, 7, 'earlier@example.com')],
    ['theirs', order(2, null, 'earlier@example.com')],
    ['theirs', order(3, null, ANN)],
    ['theirs', event('order.paid', { id: 4, customer_id: '7' })],
    ['theirs', event('order.shipped', { id: 4, ship_to: 'Ann' })],
    ['theirs', event('order.note_added', { id: 5, order_id: 1, text: 'Ann rang' })],
    ['theirs', event('shipment.created', { id: 'S1', orderId: 'gid://shopify/Order/2', email: 'depot@example.com' })],
    ['theirs', event('shipment.delivered', { id: 'S1', signed_by: 'Ann' })],
    ['theirs', event('invoice.sent', { order_number: 1003, customer_id: 8 })],
    ['theirs', event('customer.address_created', { id: 8, customer_id: 7 })],
    ['theirs', event('customer.address_updated', { id: 8, street: 'Kai 1' })],
    ['theirs', event('ticket.opened', { text: `From: <${ANN}>` })],
    ['mention', order(6, 8, 'bob@example.com', { note: `A gift for ${ANN}.` })],
    ['unrelated', event('shipment.created', { id: 'S1', order_id: 5 })],
    ['unrelated', order(5, 8, 'bob@example.com')],
    ['unrelated', order(7, 8, 'bob@example.com', { number: '#1001' })],
    ['unrelated', order(8, null, `jo${ANN}`)],
    ['unrelated', order(9, null, `o'${ANN}`)],
    ['unrelated', event('customer.address_created', { id: 7, customer_id: 8 })],
    ['unrelated', event('customer.address.deleted', { id: 7, street: 'Weg 2' })],
    ['unrelated', event('customer_address.created', { id: 7 })],
    ['unrelated', event('product.updated', { id: 7, order: 1, images: [{ id: 1, order: 2 }] })],
    ['unrelated', { ...order(1, 7, 'earlier@example.com'), store_id: 'fr' }],
    ['unrelated', event('customer.deleted', { id: '7' })],
    ['unrelated', event('customers.redact', { customer: { id: '7' }, orders_to_redact: ['1'] })],
  ]),
);

test("it does not spread through an address that another account shares, or a guest's id", () =>
  expectRelevance({ email: ANN }, [
    ['theirs', order(1, 7, ANN)],
    ['theirs', order(2, 7, 'till@example.com')],
    ['theirs', order(3, 0, ANN)],
    ['unrelated', order(4, 8, 'till@example.com')],
    ['unrelated', order(5, null, 'till@example.com')],
    ['unrelated', order(6, 0, 'bob@example.com')],
  ]));

test("a publisher's own entity_id joins no two orders", () =>
  expectRelevance({ email: ANN }, [
    ['theirs', order(1, 7, ANN)],
    ['theirs', event('order.note_added', { id: 2, text: 'Ann rang' }, { entity_id: '1' })],
    ['unrelated', event('order.note_added', { id: 1, text: 'Bob rang' }, { entity_id: '2' })],
    ['unrelated', order(2, 8, 'bob@example.com')],
    ['theirs', { ...order(3, 7, ANN), entity_id: '7' }],
    ['unrelated', order(7, 8, 'bob@example.com')],
    ['theirs', { ...order(4, 7, ANN), entity_id: 'depot' }],
    ['unrelated', { ...order(5, 8, 'bob@example.com'), entity_id: 'depot' }],
    ['unrelated', event('order.shipped', { id: 5, ship_to: 'Bob' }, { entity_id: 'depot' })],
    ['theirs', { ...order(6, 7, ANN), entity_id: 'ord-6' }],
    ['theirs', event('order.shipped', { ship_to: 'Ann' }, { entity_id: 'ord-6' })],
    ['theirs', event('order.note_added', { id: 9, text: 'Ann rang' }, { entity_id: 'ord-6' })],
  ]));

test("the id of a customer's review, or of any other thing of theirs, is no customer's id", () =>
  expectRelevance({ email: ANN }, [
    ['theirs', order(1, 7, ANN)],
    ['theirs', event('customer.review_created', { id: 8, email: ANN })],
    ['theirs', event('customer.review_updated', { id: 8, text: 'Ann likes it' })],
    ['theirs', event('customer.profile_updated', { id: 7, name: 'Ann' })],
    ['theirs', event('customers_marketing_consent.update', { id: 7, phone: '+4930123' })],
    ['unrelated', event('customer.wishlist.created', { id: 7, title: 'For Bob' })],
    ['unrelated', order(2, 8, 'bob@example.com')],
  ]));

test('an account that is not among those linked keeps all but the orders under her address', () =>
  expectRelevance({ email: ANN, linked: [] }, [
    ['theirs', order(1, 8, ANN)],
    ['unrelated', order(2, 8, 'bob@example.com')],
  ]));

test("an id holds in all the stores of its source, and not for the store's other source", () =>
  expectRelevance({ email: ANN }, [
    ['theirs', { ...order(1, 7, ANN), source_id: 'src_a' }],
    ['theirs', { ...order(2, 7, null), source_id: 'src_a', store_id: 'fr' }],
    ['unrelated', { ...order(1, 7, 'bob@example.com'), source_id: 'src_b' }],
  ]));

test.each([
  [true, '{"note":"write to BRIEN\\u0040example.com."}'],
  [true, 'no account for%20brien%40example.com'],
  [true, "email='brien@example.com'"],
  [true, '{"text":"To:\\nbrien&#64;example.com"}'],
  [
    false,
    "o'brien@example.com o’brien@example.com o\\u0027brien@example.com o&#39;brien@example.com o%27brien%40example.com",
  ],
  [false, 'a.brien@example.com brien@example.com.au brien@example.community'],
])('brien@example.com is mentioned (%s) in %s', (found, text) =>
  expect(new AddressMatcher(['brien@example.com']).areIn(text)).toBe(found),
);

test.each([
  [true, '{"type":"order.paid","store_id":"de","data":{"customer_id": 9007199254740993, "cut sho', {}],
  [
    true,
    '[{"type":"x","data":{}},{"type":"customer.updated","store_id":"de","data":{"object":{"id":9007199254740993}}}]',
    {},
  ],
  [true, '{"id":9007199254740993,"created_at":"never"}', { 'x-shopify-topic': 'customers/update' }],
  [true, '{"reference":{"kind":"customer","id":"9007199254740993"}}', {}],
  [false, '{"id":9007199254740993}', { 'x-shopify-topic': 'orders/create' }],
  [false, '{"type":"order.paid","store_id":"fr","data":{"customer_id":9007199254740993}}', {}],
  [false, '{"type":"order.paid","store_id":"de","data":{"customer_id":9007199254740992}}', {}],
])('a rejected record is theirs (%s): %s', (found, text, headers) => {
  const identity = new Identity({ ...everywhere, store_id: 'de', customer_id: '9007199254740993' }, []);
  const input = { id: '', rejected_at: new Date(), store_id: 'de', source_id: null, is_placed: true, headers };
  expect(isRejectedOf(identity, { ...input, value: Buffer.from(text) })).toBe(found);
});
