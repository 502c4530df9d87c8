import { DTOS, kindOf, sourceOptions } from '#contracts';
import { eventsOf, mentionsIn, observe, storyKey, tell } from '../index.js';
import { readFields } from '../reading/json.js';
import { woocommerce } from './woocommerce.adapter.js';

const source = {
  id: 'src_1',
  platform: 'woocommerce',
  store_id: 'main',
  options: sourceOptions.parse({}),
  secrets: { secret: '' },
};

const mentions = (topic, body, from = source) =>
  mentionsIn(from, { body: Buffer.from(JSON.stringify(body)), headers: { 'x-wc-webhook-topic': topic } });

/** The events of some webhooks at a source without credentials, each checked against its schema. */
function hear(...webhooks) {
  const rows = new Map();
  return webhooks
    .flatMap(([topic, body]) => mentions(topic, body))
    .flatMap((mention) => {
      const seen = observe(source, mention);
      const telling = tell(rows.get(storyKey(seen)), seen, Date.parse('2026-03-01'));
      rows.set(storyKey(seen), telling.told);
      return eventsOf(source, seen, telling).map(({ type, createdAt, data }) => {
        const { object } = JSON.parse(data);
        const checked = type.endsWith('.deleted') ? object : DTOS[kindOf(type)].parse(object);
        return { type, createdAt, imbalance: seen.state?.imbalance, ...checked };
      });
    });
}

const types = (events) => events.map(({ type }) => type.replace('order.', '')).join(' ');
const hour = (count) => new Date(Date.parse('2026-03-02') + count * 3600_000).toISOString().slice(0, 19);
const times = (hours) => ({ date_created_gmt: hour(0), date_modified_gmt: hour(hours) });
const product = (hours, more = {}) => ({ id: 9, status: 'publish', stock_quantity: 5, ...times(hours), ...more });
const order = (hours, more = {}) => ({
  id: 1,
  status: 'on-hold',
  currency: 'EUR',
  prices_include_tax: true,
  ...times(hours),
  date_paid_gmt: null,
  discount_total: '4.00',
  shipping_total: '5.00',
  total_tax: '4.40',
  total: '48.40',
  order_key: 'wc_order_private',
  line_items: [
    { id: 2, quantity: 4, subtotal: '40.00', total: '36.00', total_tax: '3.60', taxes: [{ id: 7, total: '3.60' }] },
  ],
  tax_lines: [{ rate_id: 7, rate_percent: 10 }],
  fee_lines: [{ total: '3.00' }],
  refunds: [],
  ...more,
});
const paid = { status: 'processing', date_paid_gmt: hour(0) };
const updates = (...bodies) => hear(...bodies.map((body) => ['order.updated', body]));

describe('an order', () => {
  test('has net amounts that add up, and nothing internal', () => {
    const [placed] = hear(['order.created', order(0)]);
    expect(placed).toMatchObject({
      prices_include_tax: false,
      subtotal: '40.00',
      fee_total: '3.00',
      total: '48.40',
      imbalance: undefined,
      lines: [{ unit_price: '10.00', discount_total: '4.00', tax_total: '3.60', tax_rate: '10', total: '36.00' }],
    });
    expect(JSON.stringify(placed)).not.toContain('private');
  });

  test('has null for all that its message does not carry', () => {
    const [placed] = hear(['order.created', { id: 1, total: '9', line_items: [{ id: 2, quantity: 1, total: '9' }] }]);
    const unknown = ['status', 'payment_status', 'fulfillment_status', 'subtotal', 'discount_total', 'shipping_total'];
    for (const field of [...unknown, 'fee_total', 'tax_total', 'refunded_total']) expect(placed[field]).toBeNull();
    expect(placed.lines).toMatchObject([{ discount_total: null, tax_total: null }]);
  });

  test('paid by card is placed first, though its update comes first', () => {
    const events = hear(['order.updated', order(0, paid)], ['order.created', order(0, paid)]);
    expect(types(events)).toBe('placed paid');
    expect(events[0].createdAt < events[1].createdAt).toBe(true);
  });

  test('is paid even if the next word of it comes two hours later', () => {
    expect(types(updates(order(0), order(2, paid)))).toBe('placed updated paid');
  });

  test('is cancelled as often as it was', () => {
    const cancelled = { status: 'cancelled' };
    const events = updates(order(0), order(1, cancelled), order(2), order(3, cancelled));
    expect(types(events)).toBe('placed updated cancelled updated updated cancelled');
  });

  test('tells each refund once, but none that only restocks', () => {
    const refunds = [
      { id: 13, total: '-0.00' },
      { id: 12, total: '-40.40' },
      { id: 11, total: '-8.00' },
    ];
    const events = updates(order(0, paid), order(1, { ...paid, refunds }), order(2, { ...paid, refunds }));
    expect(types(events)).toBe('placed paid updated refunded refunded');
    expect(events.at(-1)).toMatchObject({ refunded_total: '48.40', payment_status: 'refunded' });
    expect(events.at(-1).refunds.map(({ amount }) => amount)).toEqual(['8.00', '40.40', '0.00']);
  });

  test('is nothing while it is a checkout in progress', () => {
    const draft = order(0, { status: 'checkout-draft' });
    expect(hear(['order.created', draft], ['order.updated', draft], ['order.deleted', { id: 1 }])).toEqual([]);
    expect(types(updates(draft, order(5)))).toBe('placed');
  });

  test('that is trashed before its update leaves is deleted, and comes back when restored', () => {
    const webhooks = [
      ['order.created', order(0)],
      ['order.updated', order(1, { status: 'trash' })],
      ['order.deleted', { id: 1 }],
      ['order.restored', order(2)],
    ];
    expect(types(hear(...webhooks))).toBe('placed deleted updated');
  });

  test('has the parcels of the Shipment Tracking extension', () => {
    const value = [{ tracking_number: 'T1', tracking_provider: 'Post &amp; Paket' }, { tracking_number: '' }];
    const [placed] = updates(order(0, { meta_data: [{ key: '_wc_shipment_tracking_items', value }] }));
    expect(placed.tracking).toEqual([{ number: 'T1', carrier: 'Post & Paket', url: null }]);
  });
});

function loadedOrder(more, extras = {}) {
  const fieldsOf = (value) => readFields(JSON.stringify(value), 'answer');
  const loaded = Object.entries(extras).map(([name, value]) => [name, fieldsOf(value)]);
  return { fields: fieldsOf(order(9, more)), extras: Object.fromEntries(loaded) };
}

describe('version 2 of an order', () => {
  const dto = (more, extras?, metadata_keys = []) =>
    woocommerce.dto.order(loadedOrder(more, extras), { metadata_keys });
  const metaData = (entries) => Object.entries(entries).map(([key, value]) => ({ key, value }));
  const refundOfOne = (id, hours) => ({
    id,
    date_created_gmt: hour(hours),
    line_items: [{ quantity: -1, total: '-9.00', total_tax: '-0.90', meta_data: metaData({ _refunded_item_id: '2' }) }],
  });

  test('has null for the lists that its message does not carry', () => {
    const [placed] = hear(['order.created', { id: 1, total: '9', line_items: [{ id: 2, quantity: 1, total: '9' }] }]);
    expect(placed).toMatchObject({
      coupons: null,
      payments: null,
      refunds: null,
      shipments: null,
      lines: [{ options: null }],
    });
  });

  test('has no payment if it is free', () => {
    expect(dto({ ...paid, total: '0.00' })).toMatchObject({ payment_status: 'paid', payments: [] });
  });

  test('has a refund without its lines where only the webhook is known', () => {
    expect(dto({ refunds: [{ id: 11, reason: '', total: '-9.90', total_tax: '-0.90' }] }).refunds).toEqual([
      { id: '11', amount: '9.90', tax_total: '0.90', reason: null, created_at: null, lines: null },
    ]);
  });

  test('ships on completion what was neither sent nor refunded before', () => {
    const completed = {
      status: 'completed',
      date_completed_gmt: hour(5),
      meta_data: metaData({ _fulfillment_status: 'partially_fulfilled' }),
      refunds: [12, 11].map((id) => ({ id, total: '-9.90' })),
    };
    const { shipments } = dto(completed, {
      fulfillments: [{ id: 5, is_fulfilled: true, meta_data: metaData({ _items: [{ item_id: 2, qty: 1 }] }) }],
      refunds: [refundOfOne(12, 6), refundOfOne(11, 4)],
    });
    expect(shipments).toMatchObject([
      { lines: [{ line_id: '2', quantity: 1 }] },
      { lines: [{ line_id: '2', quantity: 2 }] },
    ]);
  });

  test('has the options that the shop prints', () => {
    const meta_data = [
      { key: 'pa_size', value: 'xl', display_key: 'Size', display_value: 'Extra large' },
      ...metaData({ Count: 0, _reduced_stock: '1', Upload: { id: 4 }, Empty: '' }),
    ];
    expect(dto({ line_items: [{ id: 2, quantity: 1, total: '1', meta_data }] }).lines[0].options).toEqual([
      { name: 'Size', value: 'Extra large' },
      { name: 'Count', value: '0' },
    ]);
  });

  test('has only the chosen metadata', () => {
    const meta_data = metaData({ _point: { id: 17 }, _ip: 'private' });
    expect(dto({ meta_data }, {}, ['_point', 'absent']).metadata).toEqual({ _point: { id: 17 } });
  });
});

describe('milestones', () => {
  const milestones = (more, extras) => woocommerce.milestonesOf(loadedOrder(more, extras));

  test.each([
    ['processing', 'unfulfilled', ['0'], 0],
    ['processing', 'partially_fulfilled', ['1', '0'], 1],
    ['completed', 'partially_fulfilled', ['1'], 2],
    ['completed', 'fulfilled', ['1', '1'], 2],
    ['completed', null, [], 1],
  ])('a %s order that is %s by %j has %d shipments', (status, value, sent, count) => {
    const fulfillments = sent.map((is_fulfilled, place) => ({ id: place + 5, is_fulfilled }));
    const { shipped } = milestones({ status, meta_data: [{ key: '_fulfillment_status', value }] }, { fulfillments });
    expect(shipped.map(({ id }) => id)).toEqual(['1', '2'].slice(0, count));
  });

  test('a cancellation is dated by its note, in the shop’s language', () => {
    const notes = [
      { note: 'Kunde hat angerufen', date_created_gmt: hour(9) },
      { note: 'Status von Wartend auf Storniert geändert.', date_created_gmt: hour(4) },
    ];
    const statuses = [{ slug: 'cancelled', name: 'Storniert' }];
    expect(milestones({ status: 'cancelled' }, { notes, statuses }).cancelledAt).toBe(`${hour(4)}.000Z`);
  });
});

test('HTML entities are decoded once in all text, but not in a description', () => {
  const [stored, typed] = ['A &amp; B&#8217;s &euro;&#x35; &amp;lt; R&D&copy', 'A & B’s €5 &lt; R&D&copy'];
  const each = (...keys) => Object.fromEntries(keys.map((key) => [key, stored]));
  const person = each('first_name', 'last_name', 'email');
  const billing = { ...person, ...each('company', 'address_1', 'address_2', 'city', 'state', 'postcode', 'phone') };
  const texts = {
    ...each('customer_note', 'payment_method_title', 'number'),
    billing,
    shipping: billing,
    shipping_lines: [each('method_title')],
    line_items: [{ id: 2, quantity: 1, total: '1', ...each('name', 'sku') }],
  };
  const [{ description, ...item }, ...others] = hear(
    ['product.created', product(0, each('name', 'sku', 'description'))],
    ['order.created', order(0, texts)],
    ['customer.created', { id: 3, ...person, billing }],
  );
  expect(description).toBe(stored);
  const found = JSON.stringify([item, others]).match(/A &[^"]*/g);
  expect(found).toEqual(Array(2 + 27 + 14).fill(typed));
});

describe('a product', () => {
  const changed = (more) => hear(['product.created', product(0)], ['product.updated', product(1, more)]).slice(1);

  test.each(['%', '12,50', 'on request', ['9']])('with the price %j has none, and still tells its stock', (price) => {
    expect(changed({ price, regular_price: price, stock_quantity: 0 })).toMatchObject([
      { type: 'product.updated', price: null, regular_price: null },
      { type: 'inventory.updated', quantity: 0 },
    ]);
  });

  test.each(['draft', 'private', 'pending'])('that becomes %s is no longer listed', (status) => {
    expect(changed({ status }).at(-1)).toMatchObject({ type: 'listing.status_changed', status: 'inactive' });
  });

  test('is not made by the placeholder of an import', () => {
    const events = hear(['product.created', product(0, { status: 'importing' })], ['product.updated', product(1)]);
    expect(types(events)).toBe('product.created');
  });
});

test('an error in place of the entity is rejected, unless it says that the entity is gone', () => {
  const error = (code) => ({ code, message: 'Sorry', data: { status: 400 } });
  for (const code of ['woocommerce_rest_product_invalid_id', 'wc_user_invalid_id'])
    expect(mentions('product.created', error(code))).toEqual([]);
  expect(() => mentions('order.created', error('woocommerce_rest_cannot_view'))).toThrow('Sorry');
});

test('a topic without a DTO flows as it came', () => {
  expect(mentions('coupon.created', { id: 4, code: 'ten' })).toMatchObject([
    { content: { form: 'foreign', type: 'coupon.created', id: '4', json: '{"id":4,"code":"ten"}' } },
  ]);
});
