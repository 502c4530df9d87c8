import { linksOf } from './links.js';
import { addressedKeyOf, contentKeyOf, erasedIn, type Incoming } from './returning.js';

const ANN = 'ann@example.com';
const [BEFORE, ERASURE, AFTER] = ['2026-03-01T10:00:00Z', '2026-03-02T10:00:00Z', '2026-03-03T10:00:00Z'];

const event = (type: string, object: Record<string, unknown>, datedAt?: string): Incoming => ({
  type,
  entityId: (object.id as string | number | undefined)?.toString(),
  data: JSON.stringify({ object }),
  datedAt,
});
const her = { id: 7, email: ANN };
const nameless = event('order.placed', { email: ANN, total: '5.00' });
const ERASED = [`email/${ANN}`, 'guest/maiden@example.com', 'customer/7', 'order/1', 'number/1001', 'shipment/S1'];
const signUp = event('newsletter.joined', { email: ANN });
const BOB = 'bob@example.com';
ERASED.push(contentKeyOf(nameless), contentKeyOf(signUp));
// Only a source has told of order 30 and account 31.
ERASED.push('order/30', addressedKeyOf('order/30'), addressedKeyOf('order/30', 'till@example.com'));
ERASED.push('customer/31', addressedKeyOf('customer/31'));
const erasedAt = (key: string) => (ERASED.includes(key) ? Date.parse(ERASURE) : undefined);

test.each<[string | undefined, Incoming]>([
  ['order', event('order.placed', { id: 1, customer: her })],
  ['order', event('order.shipped', { id: 'gid://shopify/Order/1', ship_to: 'Ann' }, AFTER)],
  ['order', event('order.paid', { number: '#1001' })],
  ['order', nameless],
  ['order', event('invoice.sent', { id: 9, order_number: 1001, created_at: AFTER })],
  ['order', event('order.placed', { id: 2, customer: her, created_at: BEFORE })],
  ['order', event('order.placed', { id: 2, email: 'Maiden@example.com' }, BEFORE)],
  ['person', event('shipment.delivered', { id: 'S1', signed_by: 'Ann' })],
  ['person', event('customer.updated', her, AFTER)],
  ['person', event('customer.deleted', her)],
  ['person', event('customer.address_updated', { id: 3, customer_id: 7 })],
  ['person', event('checkouts.update', { id: 4, email: ANN, created_at: BEFORE })],
  ['person', event('ticket.opened', { text: `From: <${ANN}>` })],
  ['person', signUp],
  ['person', event('mail.sent', { from: 'shop@example.com', to: { customer_id: 7 } })],
  ['order', event('order.paid', { id: 1, created_at: '2026-03-02 10:30:00' })],
  ['order', event('order.placed', { id: 2, customer: her, date_created_gmt: '2026-03-02T09:00:00' })],
  ['order', event('order.placed', { id: 2, customer: her, created_at: '2026-03-02T04:00:00-05:00' })],
  ['order', event('order.placed', { id: 2, customer: her, order_date: '2026-02-27' })],
  ['order', event('order.paid', { id: 30 })],
  ['order', event('order.paid', { id: 30, email: 'till@example.com' })],
  ['order', event('order.paid', { id: 30, email: ANN })],
  ['order', { ...event('orders.edited', { id: 30, email: BOB }), isOfSource: true }],

  ['mention', event('picklist.printed', { orders: [{ id: 1, email: ANN }, { id: 2 }] })],
  ['mention', event('picklist.printed', { orders: [{ id: 1, ship_to: 'Ann' }, { id: 2 }] })],
  ['mention', event('campaign.sent', { to: [ANN, BOB] })],
  ['mention', event('order.placed', { id: 2, buyer: { email: BOB }, gift_for: ANN, created_at: BEFORE })],
  ['mention', event('product.updated', { id: 1, reviews: [{ by: ANN }], created_at: BEFORE })],

  [undefined, event('shipment.created', { id: 'S2', order_ids: ['1', '2'] })],
  [undefined, event('segment.updated', { customers: [{ id: 7 }, { id: 8 }] })],
  [undefined, event('product.updated', { id: 5, images: [{ order: '1' }] })],
  [undefined, event('payment.captured', { id: 'P9', customer_id: 7 })],
  [undefined, { ...signUp, datedAt: AFTER }],
  [undefined, event('order.placed', { id: 2, customer: her, order_date: '2026-03-02' })],
  [undefined, event('order.placed', { id: 2, customer: her }, '2026-03-02T00:00:00.000Z')],
  [undefined, event('order.placed', { id: 2, customer: her, created_at: '2026-03-02 06:00:00' })],
  [undefined, event('order.placed', { id: 30, email: BOB })],
  [undefined, event('shipment.created', { id: 'S3', order_id: 30, email: BOB })],
  [undefined, event('customer.updated', { id: 31, email: BOB, created_at: BEFORE })],
  [undefined, event('order.placed', { id: 2, customer: her })],
  [undefined, event('order.placed', { id: 2, number: '#1001', customer: her, created_at: ERASURE })],
  [undefined, event('order.placed', { id: 1, email: 'bob@example.com', created_at: AFTER })],
  [undefined, event('order.placed', { email: ANN, total: '6.00' })],
  [undefined, event('shipment.created', { id: 'S1', order_id: 2, email: ANN })],
  [undefined, event('checkouts.create', { id: 5, customer: her, created_at: AFTER })],
  [undefined, event('customer.created', { id: 8, email: ANN })],
  [undefined, event('ticket.opened', { text: `From: <${ANN}>` }, AFTER)],
  [undefined, event('ticket.opened', { text: `From: <o'${ANN}>` })],
  [undefined, event('order.placed', { id: 7, customer: { id: 1 }, recipient: { email: ANN } }, BEFORE)],
  [undefined, event('product.updated', { id: 1 })],
  [undefined, event('customer.deleted', { id: '7' })],
  [undefined, event('customers.redact', { customer: { id: '7' }, orders_to_redact: ['1'] })],
])('what was erased is %s in %j', (erased, incoming) => expect(erasedIn(incoming, erasedAt)).toBe(erased));

test('a rejected record is judged however deep it is nested', () => {
  const deep = `${'{"a":'.repeat(50_000)}{"city":"Bonn"}${'}'.repeat(50_000)}`;
  const data = `{"object":{"orders":[{"id":1,"more":${deep}},{"id":2}]}}`;
  expect(erasedIn({ type: 'picklist.printed', data }, erasedAt)).toBe('mention');
});

test('links are read from escaped and broken text, and after more paths than are remembered', () => {
  const byId = Object.fromEntries(Array.from({ length: 12_000 }, (_, id) => [id, 1]));
  const many = JSON.stringify({ byId, object: { order_id: 4, email: ANN } });
  for (const data of [many, many, '{"object":{"Order\\u005fID" : 4,"email":"ann\\u0040example.com","note":"cut \\'])
    expect(linksOf('invoice.sent', undefined, data)).toMatchObject({ named: ['order/4'], emails: [ANN] });
});
