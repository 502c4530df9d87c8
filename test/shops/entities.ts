// Small entities in the shapes that the platforms' APIs document.

export const magentoOrder = (id: number, more: object = {}) => ({
  entity_id: id,
  increment_id: String(id).padStart(9, '0'),
  store_id: 1,
  state: 'new',
  status: 'pending',
  protect_code: 'internal-code',
  order_currency_code: 'EUR',
  subtotal: 100,
  discount_amount: -11.9,
  discount_tax_compensation_amount: 1.9,
  shipping_amount: 4.9,
  tax_amount: 17.1,
  grand_total: 112,
  customer_email: 'ada@example.com',
  created_at: '2026-03-01 09:00:00',
  updated_at: '2026-03-01 09:00:01',
  shipping_description: 'Flat Rate - Fixed',
  billing_address: { firstname: 'Ada', lastname: 'Lind', street: ['Kai 4', 'Floor 2'], city: 'Kiel', country_id: 'DE' },
  payment: { method: 'checkmo' },
  items: [
    {
      item_id: 1,
      product_id: 70,
      product_type: 'configurable',
      sku: 'COAT-M',
      name: 'Coat',
      qty_ordered: 2,
      price: 50,
      row_total: 100,
      discount_amount: 11.9,
      discount_tax_compensation_amount: 1.9,
      tax_amount: 17.1,
      tax_percent: 19,
    },
    { item_id: 2, parent_item_id: 1, product_id: 71, product_type: 'simple', sku: 'COAT-M', qty_ordered: 2, price: 0 },
  ],
  extension_attributes: {
    shipping_assignments: [{ shipping: { method: 'flatrate_flatrate', address: { city: 'Bonn', country_id: 'DE' } } }],
  },
  ...more,
});

export const magentoProduct = (id: number, sku: string) => ({
  id,
  sku,
  name: 'Coat',
  price: 59.5,
  status: 1,
  created_at: '2026-01-01 00:00:00',
  updated_at: '2026-01-02 00:00:00',
  extension_attributes: { stock_item: { qty: 7, is_in_stock: true, manage_stock: true } },
});

export const wooOrder = (id: number, more: object = {}) => ({
  id,
  number: String(id),
  order_key: 'internal-code',
  status: 'pending',
  currency: 'GBP',
  prices_include_tax: true,
  date_created: '2026-06-01T10:00:00',
  date_created_gmt: '2026-06-01T09:00:00',
  date_modified_gmt: '2026-06-01T09:00:05',
  date_paid_gmt: null,
  discount_total: '3.00',
  shipping_total: '5.00',
  total_tax: '5.40',
  total: '39.40',
  customer_id: 0,
  billing: { first_name: 'Bo', last_name: 'Reed', address_1: '1 Mill Lane', country: 'GB', email: 'bo@example.com' },
  shipping: { first_name: '', last_name: '', address_1: '', country: '' },
  payment_method: 'stripe',
  payment_method_title: 'Card',
  line_items: [
    {
      id: 1,
      name: 'Salt &amp; pepper',
      sku: 'SP-1',
      product_id: 9,
      variation_id: 0,
      quantity: 3,
      subtotal: '30.00',
      total: '27.00',
      total_tax: '5.40',
      taxes: [{ id: 4, total: '5.4' }],
    },
  ],
  tax_lines: [{ rate_id: 4, rate_percent: 20 }],
  shipping_lines: [{ method_id: 'flat_rate', method_title: 'Post' }],
  fee_lines: [{ total: '2.00' }],
  refunds: [],
  ...more,
});

const state = (technicalName: string) => ({ stateMachineState: { technicalName } });

export const hexId = (id: number): string => id.toString(16).padStart(32, 'a');

export const shopwareOrder = (id: number, more: object = {}) => ({
  id: hexId(id),
  autoIncrement: id,
  orderNumber: String(10_000 + id),
  deepLinkCode: 'internal-code',
  salesChannelId: hexId(900),
  createdAt: '2026-04-01T12:00:00.250+00:00',
  updatedAt: null,
  amountTotal: 59.50000000000001,
  amountNet: 50,
  shippingTotal: 4.5,
  taxStatus: 'gross',
  currency: { isoCode: 'EUR' },
  ...state('open'),
  orderCustomer: { customerId: hexId(800), email: 'cy@example.com', firstName: 'Cy', lastName: 'Voss' },
  billingAddressId: hexId(700),
  addresses: [{ id: hexId(700), street: 'Ring 1', city: 'Ulm', country: { iso: 'DE' } }],
  lineItems: [
    { id: hexId(602), position: 2, type: 'promotion', quantity: 1, unitPrice: -5, totalPrice: -5, payload: [] },
    {
      id: hexId(601),
      position: 1,
      type: 'product',
      productId: hexId(500),
      label: 'Mug',
      quantity: 4,
      unitPrice: 15,
      totalPrice: 60,
      payload: { productNumber: 'MUG-1' },
      price: { calculatedTaxes: [{ tax: 9.58, taxRate: 19 }] },
    },
  ],
  transactions: [{ createdAt: '2026-04-01T12:00:00.250+00:00', paymentMethod: { name: 'Invoice' }, ...state('open') }],
  deliveries: [{ trackingCodes: [], shippingMethod: { name: 'DHL' }, ...state('open') }],
  ...more,
});

export const shopwareProduct = (id: number) => ({
  id: hexId(id),
  autoIncrement: id,
  productNumber: `MUG-${id}`,
  translated: { name: 'Mug' },
  active: true,
  availableStock: 3,
  price: [{ currencyId: 'b7d2554b0ce847cd82f3ac9bd1c0dfca', gross: 15, net: 12.605042016806722 }],
  createdAt: '2026-01-01T00:00:00.000+00:00',
});

/** As text, because its ids do not fit a JavaScript number. */
export const shopifyOrder = (id = '9007199254740993', more = '') => `{
  "id": ${id}, "name": "#1042", "token": "internal-code", "source_name": "web", "currency": "CAD",
  "created_at": "2026-02-28T21:30:00-05:00", "updated_at": "2026-02-28T21:30:00-05:00",
  "financial_status": "paid", "fulfillment_status": null, "taxes_included": false, "email": "di@example.com",
  "total_line_items_price": "39.80", "total_discounts": "4.00", "total_tax": "4.65", "total_price": "48.45",
  "total_shipping_price_set": {"shop_money": {"amount": "8.00"}}, "payment_gateway_names": ["shopify_payments"],
  "line_items": [{"id": 18446744073709551615, "variant_id": 9007199254740995, "sku": "HAT", "name": "Hat",
    "quantity": 2, "price": "19.90", "discount_allocations": [{"amount": "4.00"}],
    "tax_lines": [{"price": "1.79", "rate": 0.05}, {"price": "2.86", "rate": 0.08}]}]${more}
}`;
