import { contentKeyOf, erasedIn, type Incoming } from './returning.js';

const ANN = 'ann@example.com';
const [BEFORE, ERASURE, AFTER] = ['2026-03-01T10:00:00Z', '2026-03-02T10:00:00Z', '2026-03-03T10:00:00Z'];

const event = (type: string, object: Record<string, unknown>, datedAt?: string): Incoming => ({
  type,
  entityId: (object.id as string | number | undefined)?.toString(),
  data: JSON.stringify({ object }),
  datedAt: datedAt === undefined ? undefined : Date.parse(datedAt),
});
const her = { id: 7, email: ANN };
const nameless = event('order.placed', { email: ANN, total: '5.00' });
const ERASED = [`email/${ANN}`, 'guest/maiden@example.com', 'customer/7', 'order/1', 'number/1001', 'shipment/S1'];
const erasedAt = (key: string) => ([...ERASED, contentKeyOf(nameless)].includes(key) ? Date.parse(ERASURE) : undefined);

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
