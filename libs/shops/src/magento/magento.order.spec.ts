import { orderDtoV2 } from '#contracts';
import { readFields } from '../reading/json.js';
import { imbalanceOf } from '../story/balance.js';
import { magento } from './magento.adapter.js';

const fields = (value: object) => readFields(JSON.stringify(value), 'order');

const item = (more: object = {}) => ({
  item_id: 1,
  price: 10,
  qty_ordered: 2,
  row_total: 20,
  discount_amount: 0,
  tax_amount: 0,
  ...more,
});

function read(more: object, extras: Record<string, object> = {}, metadata_keys: string[] = []) {
  const amounts = { subtotal: 20, discount_amount: 0, shipping_amount: 0, tax_amount: 0, grand_total: 20 };
  const entity = {
    fields: fields({ entity_id: 8, state: 'processing', items: [item()], ...amounts, ...more }),
    extras: Object.fromEntries(Object.entries(extras).map(([name, value]) => [name, fields(value)])),
  };
  const order = orderDtoV2.parse(magento.dto.order(entity, { metadata_keys }));
  return { ...order, imbalance: imbalanceOf(order), milestones: magento.milestonesOf(entity, order) };
}

describe("a line's total", () => {
  const net = { price: 21.49, qty_ordered: 3, discount_amount: 6.45, tax_amount: 11.02 };
  const netOrder = { subtotal: 64.47, discount_amount: -6.45, tax_amount: 11.02, grand_total: 69.04 };
  // Seven at 10.00 with 19% tax in them, and 7.00 off. Seven times the net price would be 58.80.
  const gross = { price: 8.4, qty_ordered: 7, discount_amount: 7, tax_amount: 10.06 };
  const grossOrder = { subtotal: 58.82, discount_amount: -7, tax_amount: 10.06, grand_total: 63 };
  const taxInDiscount = (discount_tax_compensation_amount: number) => ({ discount_tax_compensation_amount });

  test.each([
    ['from the API, which has taken the discount off', { ...net, row_total: 58.02 }, netOrder, '58.02'],
    ['from a stored row', { ...net, row_total: 64.47 }, netOrder, '58.02'],
    ["from 2.4.8's API, which gives one unit", { ...net, row_total: 15.04 }, netOrder, '58.02'],
    ...(
      [
        ['the API', { row_total: 51.82, row_total_incl_tax: 63 }],
        ['a stored row', { row_total: 58.82, row_total_incl_tax: 70 }],
        ["2.4.8's API", { row_total: 1.4, row_total_incl_tax: 63 }],
      ] as const
    ).map(([from, row]): [string, object, object, string] => [
      `with gross prices, from ${from}`,
      { ...gross, ...row, ...taxInDiscount(1.12) },
      { ...grossOrder, ...taxInDiscount(1.12) },
      '52.94',
    ]),
    [
      'that is free with gross prices, where the API stops at zero',
      { ...gross, discount_amount: 70, tax_amount: 0, row_total: 0, row_total_incl_tax: 0, ...taxInDiscount(11.18) },
      { subtotal: 58.82, discount_amount: -70, grand_total: 0, ...taxInDiscount(11.18) },
      '0.00',
    ],
  ])('%s', (_, row, order, total) => {
    expect(read({ ...order, items: [item(row)] })).toMatchObject({ lines: [{ total }], imbalance: undefined });
  });

  test('is read from its own row where an extension has changed the subtotal', () => {
    const { lines, imbalance } = read({ ...netOrder, subtotal: 70, items: [item({ ...net, row_total: 58.02 })] });
    expect([lines[0]!.total, imbalance]).toEqual(['58.02', expect.stringContaining('64.47')]);
  });

  test('has the discount of its parts in a bundle with dynamic prices', () => {
    const part = (item_id: number) => item({ item_id, parent_item_id: 1, price: 5, row_total: 9, discount_amount: 1 });
    const order = read({ items: [item({ product_type: 'bundle' }), part(2), part(3)], discount_amount: -2 });
    expect(order.lines).toMatchObject([{ discount_total: '2.00', total: '18.00', variant_id: null }]);
  });
});

test.each([
  ['apart from the subtotal', 20],
  ['counted into the subtotal', 23],
])('a fixed product tax is a fee, if it is %s', (_, subtotal) => {
  expect(read({ subtotal, grand_total: 23, items: [item({ weee_tax_applied_row_amount: 3 })] })).toMatchObject({
    subtotal: '20.00',
    fee_total: '3.00',
    lines: [{ total: '20.00' }],
    imbalance: undefined,
  });
});

test.each([
  [{ total_paid: 20 }, 'completed', 'paid'],
  [{ total_paid: 20, total_refunded: 5 }, 'completed', 'partially_refunded'],
  [{ total_paid: 20, total_refunded: 20 }, 'refunded', 'refunded'],
  [{ grand_total: 0, total_invoiced: 0 }, 'completed', 'paid'],
])('a closed order with %j is %s', (amounts, status, payment_status) => {
  expect(read({ state: 'closed', ...amounts })).toMatchObject({ status, payment_status });
});

test.each([
  ['partial', [item({ qty_shipped: 1 })]],
  ['partial', [item({ qty_shipped: 1, qty_refunded: 1 })]],
  [
    'partial',
    [item({ product_type: 'bundle', qty_shipped: 2 }), item({ item_id: 2, parent_item_id: 1, qty_shipped: 1 })],
  ],
  ['fulfilled', [item({ product_type: 'bundle', qty_shipped: 2 }), item({ item_id: 2, parent_item_id: 1 })]],
  ['fulfilled', [item({ qty_shipped: 1, qty_canceled: 1 })]],
  ['fulfilled', [item({ qty_shipped: 2 }), item({ item_id: 2, qty_refunded: 2 }), item({ item_id: 3, is_virtual: 1 })]],
  ['fulfilled', [item({ product_type: 'bundle' }), item({ item_id: 2, parent_item_id: 1, qty_shipped: 2 })]],
  ['fulfilled', [item({ product_type: 'configurable', qty_shipped: 2 }), item({ item_id: 2, parent_item_id: 1 })]],
])('what is left to ship makes an order %s (%#)', (expected, items) => {
  expect(read({ items }).fulfillment_status).toBe(expected);
});

test.each([
  ['partial', { qty_shipped: 1 }],
  ['fulfilled', { qty_shipped: 1, qty_refunded: 1 }],
])('an order that Magento calls complete is %s with %j of 2', (expected, counts) => {
  expect(read({ state: 'complete', items: [item(counts)] }).fulfillment_status).toBe(expected);
});

test('what an object does not carry is unknown', () => {
  const entity = { fields: fields({ entity_id: 8, grand_total: 20 }) };
  const order = magento.dto.order(entity, { metadata_keys: [] });
  const statuses = ['status', 'payment_status', 'fulfillment_status'];
  const lists = ['coupons', 'payments', 'refunds', 'shipments'];
  const amounts = ['subtotal', 'discount_total', 'shipping_total', 'fee_total', 'tax_total', 'refunded_total'];
  expect(order).toMatchObject(Object.fromEntries([...statuses, ...amounts, ...lists].map((name) => [name, null])));
  expect(magento.milestonesOf(entity, order)).toEqual({});
  const bare = read({ items: [item({ discount_amount: undefined, tax_amount: undefined })] });
  expect(bare.lines).toMatchObject([{ discount_total: null, tax_total: null, total: '20.00' }]);
});

describe('payments', () => {
  const paid = { total_paid: 20, payment: { method: 'card', last_trans_id: 'last' } };
  const invoice = (grand_total: number, more: object = {}) => ({ entity_id: 1, state: 2, grand_total, ...more });
  const memo = (transaction_id?: string) => ({ entity_id: 3, state: 2, transaction_id });
  const refunded = { total_refunded: 5 };

  test.each([
    [
      'each paid invoice',
      {},
      { invoices: [invoice(5, { transaction_id: 'a' }), invoice(9, { state: 1 }), invoice(15)] },
      ['a 5.00', 'null 15.00'],
    ],
    ['the only invoice, with the last transaction', {}, { invoices: [invoice(20)] }, ['last 20.00']],
    ['the same after a refund by hand', refunded, { invoices: [invoice(20)], creditmemos: [memo()] }, ['last 20.00']],
    ["never given a refund's id", refunded, { invoices: [invoice(20)], creditmemos: [memo('last')] }, ['null 20.00']],
    ['not given an id that may be a refund’s', refunded, {}, ['null 20.00']],
    ['what the order says was paid, without invoices', {}, {}, ['last 20.00']],
    ['the invoices, and what was paid beyond them', {}, { invoices: [invoice(15)] }, ['null 15.00', 'last 5.00']],
    [
      'the same, where the last transaction is the invoice’s',
      {},
      { invoices: [invoice(15, { transaction_id: 'last' })] },
      ['last 15.00', 'null 5.00'],
    ],
    ['no more for less than a cent', { total_paid: 20.004 }, { invoices: [invoice(20)] }, ['last 20.00']],
    ['none for a free order', { total_paid: 0, grand_total: 0 }, { invoices: [invoice(0)] }, []],
  ])('are %s', (_, more, extras, expected) => {
    const { payments } = read({ ...paid, ...more }, extras);
    expect(payments!.map(({ transaction_id, amount }) => `${transaction_id} ${amount}`)).toEqual(expected);
  });
});

describe('refunds', () => {
  const memo = (entity_id: number, grand_total: number, items: object[], tax_amount = 0) => ({
    entity_id,
    state: 2,
    grand_total,
    tax_amount,
    items,
  });
  // As Magento gives the credit memo of a bundle with dynamic prices: its own row has no amount.
  const giftBack = memo(3, 0, [
    { order_item_id: 1, qty: 2 },
    { order_item_id: 3, qty: 1, row_total: 0 },
  ]);
  const items = [
    item({ product_type: 'bundle', sku: 'SET' }),
    item({ item_id: 2, parent_item_id: 1, sku: 'CUP' }),
    item({ item_id: 3, parent_item_id: 1, sku: 'GIFT', price: 0, row_total: 0, qty_refunded: 1 }),
  ];

  test("list a credit memo of 0.00 for a bundle's free part, with just that part, and it is no repayment", () => {
    expect(read({ items, total_paid: 20, total_refunded: 0 }, { creditmemos: [giftBack] })).toMatchObject({
      payment_status: 'paid',
      refunds: [{ id: '3', amount: '0.00', lines: [{ line_id: '1', sku: 'GIFT', quantity: 1, total: '0.00' }] }],
      milestones: { refunded: [] },
    });
    expect(
      read({ items, total_paid: 20, total_refunded: 5 }, { creditmemos: [giftBack, memo(4, 5, [])] }),
    ).toMatchObject({
      refunds: [{ id: '3' }, { id: '4' }],
      milestones: { refunded: [{ id: '4' }] },
    });
  });

  test('have lines in whole cents that add up to their credit memo', () => {
    const rows = [1, 2].map((order_item_id) => ({ order_item_id, qty: 1, row_total: 9.995, tax_amount: 1.905 }));
    const order = { items: [item(), item({ item_id: 2 })], total_refunded: 23.8 };
    expect(read(order, { creditmemos: [memo(3, 23.8, rows, 3.81)] }).refunds).toMatchObject([
      {
        tax_total: '3.81',
        lines: [
          { total: '10.00', tax_total: '1.91' },
          { total: '9.99', tax_total: '1.90' },
        ],
      },
    ]);
  });
});

test('refunds and shipments are unknown where the order has some, but its documents are missing', () => {
  expect(read({ total_refunded: 5, items: [item({ qty_shipped: 1 })] })).toMatchObject({
    refunds: null,
    shipments: null,
  });
});

test('without the module, options go by their ids', () => {
  const extension_attributes = {
    configurable_item_options: [{ option_id: '93', option_value: 52 }],
    custom_options: [{ option_id: '4', option_value: 'Mara' }],
  };
  const items = [
    item({ product_option: { extension_attributes } }),
    item({ item_id: 2, product_type: 'configurable' }),
  ];
  expect(read({ items }).lines.map(({ options }) => options)).toEqual([
    [
      { name: '93', value: '52' },
      { name: '4', value: 'Mara' },
    ],
    null,
  ]);
});

test('coupons are listed once, and metadata has the chosen keys wherever the order keeps them', () => {
  const extension_attributes = {
    coupon_codes: ['A', 'B'],
    point: { id: 7 },
    payment_additional_info: [
      { key: 'psp', value: 'x' },
      { key: 'point', value: 'later' },
    ],
  };
  const order = { coupon_code: 'A', ext_order_id: 'E', payment: { po_number: 'P' }, extension_attributes };
  const { coupons, metadata } = read(order, {}, ['point', 'ext_order_id', 'psp', 'po_number', 'constructor']);
  expect([coupons, metadata]).toEqual([['A', 'B'], { point: { id: 7 }, ext_order_id: 'E', psp: 'x', po_number: 'P' }]);
});

describe('milestones', () => {
  const document = (entity_id: number, state?: number) => ({
    entity_id,
    state,
    created_at: `2026-05-0${entity_id} 10:00:00`,
  });
  const at = (day: number) => `2026-05-0${day}T10:00:00.000Z`;
  const refunded = { total_paid: 20, total_refunded: 5, items: [item({ qty_shipped: 2 })] };

  test('are the invoice that settled the order, each shipment, and each credit memo that was refunded', () => {
    const { milestones } = read(refunded, {
      invoices: [document(1, 2), document(2, 2), document(3, 3)],
      shipments: [document(4), document(5)],
      creditmemos: [document(6, 3), document(7, 2), document(8, 1)],
    });
    expect(milestones).toEqual({
      paid: [{ id: '8', at: at(2) }],
      shipped: [4, 5].map((id) => ({ id: `${id}`, at: at(id) })),
      refunded: [{ id: '7', at: at(7) }],
    });
  });

  test('are unknown without their documents, but the payment keeps its id', () => {
    expect(read(refunded).milestones).toEqual({ paid: [{ id: '8', at: null }] });
  });

  test('do not count a part payment, even once it is refunded', () => {
    expect(read({ total_paid: 5 }).milestones).toEqual({ paid: [], shipped: [], refunded: [] });
    expect(read({ total_paid: 5, total_refunded: 5 }).milestones.paid).toEqual([]);
  });
});
