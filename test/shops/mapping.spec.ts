import { Decimal } from 'decimal.js';
import { orderDto, sourceOptions, type Platform, type Source } from '#contracts';
import { changesIn, eventOf, storeFor } from '#shops';
import { magentoOrder, shopifyOrder, shopwareOrder, wooOrder } from './entities.js';

const sourceOf = (platform: Platform, options: object = {}): Source => ({
  id: 'src_1',
  platform,
  store_id: 'main',
  options: sourceOptions.parse(options),
  secrets: { secret: '' },
});

function eventsOf(platform: Platform, message: object | string, topic?: string) {
  const source = sourceOf(platform);
  const body = Buffer.from(typeof message === 'string' ? message : JSON.stringify(message));
  const headers = { 'x-shopify-topic': topic, 'x-wc-webhook-topic': topic };
  return changesIn(source, { body, headers }).map((change) => eventOf(source, change)!);
}

const shopware = (event: string, payload: object) => ({ data: { event, payload }, source: { eventId: '1' } });

test.each([
  [
    'magento',
    { type: 'sales.order.created', data: magentoOrder(1) },
    undefined,
    { currency: 'EUR', discount_total: '10.00', tax_total: '17.10', total: '112.00' },
    { sku: 'COAT-M', variant_id: '71', unit_price: '50.00', total: '90.00', tax_rate: '19' },
  ],
  [
    'shopware',
    shopware('checkout.order.placed', { order: shopwareOrder(1) }),
    undefined,
    { discount_total: '5.00', tax_total: '9.50', total: '59.50', billing_address: { city: 'Ulm', country: 'DE' } },
    { sku: 'MUG-1', unit_price: '15.00', total: '60.00', tax_rate: '19' },
  ],
  [
    'woocommerce',
    wooOrder(1),
    'order.created',
    { fee_total: '2.00', total: '39.40', shipping_address: null, created_at: '2026-06-01T09:00:00.000Z' },
    { name: 'Salt & pepper', unit_price: '10.00', discount_total: '3.00', total: '27.00', tax_rate: '20' },
  ],
  [
    'shopify',
    shopifyOrder(),
    'orders/create',
    { status: 'processing', payment_status: 'paid', total: '48.45', created_at: '2026-03-01T02:30:00.000Z' },
    { id: '18446744073709551615', variant_id: '9007199254740995', total: '35.80', tax_rate: '13' },
  ],
] as const)('a %s order adds up, and shows nothing internal', (platform, message, topic, expected, line) => {
  const [event] = eventsOf(platform, message, topic);
  const order = orderDto.parse(JSON.parse(event!.data).object);
  expect(order).toMatchObject({ ...expected, lines: [line] });
  const added = Decimal.sum(order.subtotal, order.shipping_total, order.fee_total).minus(order.discount_total);
  expect(added.plus(order.prices_include_tax ? 0 : order.tax_total).toFixed(2)).toBe(order.total);
  expect(event!.data).not.toContain('internal-code');
});

test("Shopify's update after a refund is also a refund", () => {
  const more = `, "financial_status": "partially_refunded", "refunds": [{"id": 5, "created_at": "2026-02-28T21:30:00-05:00",
    "transactions": [{"kind": "refund", "status": "success", "amount": "8.00"}]}]`;
  const events = eventsOf('shopify', shopifyOrder('1', more), 'orders/updated');
  expect(events.map(({ type }) => type)).toEqual(['order.updated', 'order.refunded']);
  expect(JSON.parse(events[1]!.data).object.refunded_total).toBe('8.00');
});

test.each([
  ['inventory_levels/update', '{"inventory_item_id":9007199254740993,"available":0}', { quantity: 0, in_stock: false }],
  ['product_listings/remove', '{"product_listing":{"product_id":9007199254740993}}', { status: 'inactive' }],
])("Shopify's %s", (topic, body, expected) => {
  const [event] = eventsOf('shopify', body, topic);
  expect(JSON.parse(event!.data).object).toMatchObject({ id: '9007199254740993', ...expected });
});

test("an unknown Shopware event flows without the customer's credentials", () => {
  const [event] = eventsOf(
    'shopware',
    shopware('checkout.customer.before.login', { email: 'a@b.c', contextToken: 't' }),
  );
  expect(event).toMatchObject({ type: 'checkout.customer.before.login', data: '{"object":{"email":"a@b.c"}}' });
});

test('input nested past the limit is a fault of the message, whichever way it is read', () => {
  const deep = `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`;
  expect(() => eventsOf('shopify', deep, 'carts/create')).toThrow('nested deeper');
  expect(() => eventsOf('shopware', `{"data":{"event":"x","payload":${deep}}}`)).toThrow('cannot be read');
});

test('"*" does not take a view that may be listed under its other name', () => {
  const source = sourceOf('magento', { store_map: { sandbox: null, '*': 'production' } });
  expect([storeFor(source, ['1', 'default']), storeFor(source, ['2', 'sandbox'])]).toEqual(['production', null]);
  expect(() => storeFor(source, ['2'])).toThrow('not in the source');
  expect(() => storeFor(source, [])).toThrow('names no store view');
});
