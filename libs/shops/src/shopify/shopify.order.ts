import type { AddressDto, OrderDto, OrderLineDto } from '#contracts';
import type { Entity } from '../adapter.js';
import { method, unlessBlank } from '../reading/address.js';
import type { Fields } from '../reading/fields.js';
import { minus, percent, sum, times } from '../reading/money.js';

const PAYMENT_STATUSES = new Map<string | null, OrderDto['payment_status']>([
  ['authorized', 'authorized'],
  ['partially_paid', 'partially_paid'],
  ['paid', 'paid'],
  ['partially_refunded', 'partially_refunded'],
  ['refunded', 'refunded'],
  ['voided', 'failed'],
  ['expired', 'failed'],
]);

export const address = (from: Fields): AddressDto | null =>
  unlessBlank({
    first_name: from.text('first_name'),
    last_name: from.text('last_name'),
    company: from.text('company'),
    line1: from.text('address1'),
    line2: from.text('address2'),
    postal_code: from.text('zip'),
    city: from.text('city'),
    region: from.text('province_code') ?? from.text('province'),
    country: from.text('country_code')?.toUpperCase() ?? null,
    phone: from.text('phone'),
    vat_id: null,
  });

function line(item: Fields): OrderLineDto {
  const quantity = item.number('quantity') ?? item.missing('quantity');
  const price = item.requiredMoney('price');
  const allocations = item.list('discount_allocations');
  const discount =
    allocations.length > 0 ? sum(allocations.map((share) => share.money('amount'))) : item.money('total_discount');
  const taxes = item.list('tax_lines');
  return {
    id: item.id(),
    product_id: item.optionalId('product_id'),
    variant_id: item.optionalId('variant_id'),
    sku: item.text('sku'),
    name: item.text('name') ?? item.text('title'),
    quantity,
    unit_price: price,
    discount_total: discount,
    tax_total: sum(taxes.map((tax) => tax.money('price'))),
    tax_rate: taxes.length > 0 ? percent(sum(taxes.map((tax) => tax.money('rate'))), 100) : null,
    total: minus(times(price, quantity), discount),
  };
}

const shopMoney = (from: Fields, set: string) => from.at(set).at('shop_money').optionalMoney('amount');

function refunded(from: Fields): string {
  const transactions = from.list('refunds').flatMap((refund) => refund.list('transactions'));
  return sum(
    transactions
      .filter((transaction) => transaction.word('kind') === 'refund' && transaction.word('status') === 'success')
      .map((transaction) => shopMoney(transaction, 'amount_set') ?? transaction.money('amount')),
  );
}

export function order({ fields: from }: Entity): OrderDto {
  const id = from.id();
  const lines = from.list('line_items').map(line);
  const shipping = from.list('shipping_lines');
  const buyer = from.at('customer');
  const billing = address(from.at('billing_address'));
  const payment = PAYMENT_STATUSES.get(from.word('financial_status')) ?? 'pending';
  const fulfilment = from.word('fulfillment_status');
  const gateway = from.at('payment_gateway_names').text('0');
  const currency = from.currency('currency');
  const closed = from.text('cancelled_at') ? 'cancelled' : from.text('closed_at') ? 'closed' : undefined;

  let status: OrderDto['status'] = payment === 'pending' || payment === 'failed' ? 'pending' : 'processing';
  if (closed === 'cancelled') status = 'cancelled';
  else if (payment === 'refunded') status = 'refunded';
  else if (closed || (fulfilment === 'fulfilled' && status === 'processing')) status = 'completed';

  // A refund's transactions are in the customer's currency, which need not be the order's.
  const sameCurrency = (from.currency('presentment_currency') ?? currency) === currency;
  return {
    id,
    number: from.text('name') ?? from.text('order_number') ?? id,
    status,
    platform_status: closed ?? 'open',
    payment_status: payment,
    fulfillment_status: fulfilment === 'fulfilled' || fulfilment === 'partial' ? fulfilment : 'unfulfilled',
    test: from.flag('test') ?? false,
    currency,
    prices_include_tax: from.flag('taxes_included') ?? false,
    subtotal:
      from.optionalMoney('total_line_items_price') ?? sum(lines.map((item) => times(item.unit_price, item.quantity))),
    discount_total: from.money('total_discounts'),
    shipping_total: shopMoney(from, 'total_shipping_price_set') ?? sum(shipping.map((rate) => rate.money('price'))),
    fee_total: sum([
      shopMoney(from, 'original_total_duties_set'),
      shopMoney(from, 'original_total_additional_fees_set'),
    ]),
    tax_total: from.money('total_tax'),
    total: from.requiredMoney('total_price'),
    refunded_total: sameCurrency || !from.has('refunds') ? refunded(from) : null,
    customer: {
      id: buyer.optionalId('id'),
      email: from.text('email') ?? from.text('contact_email') ?? buyer.text('email'),
      first_name: buyer.text('first_name') ?? billing?.first_name ?? null,
      last_name: buyer.text('last_name') ?? billing?.last_name ?? null,
    },
    billing_address: billing,
    shipping_address: address(from.at('shipping_address')),
    lines,
    payment_method: method(gateway, gateway),
    shipping_method: shipping[0] ? method(shipping[0].text('code'), shipping[0].text('title')) : null,
    tracking: from
      .list('fulfillments')
      .filter((parcel) => parcel.word('status') !== 'cancelled')
      .flatMap((parcel) =>
        parcel.list('tracking_numbers').flatMap((_, place) => {
          const number = parcel.at('tracking_numbers').text(String(place));
          const url = parcel.at('tracking_urls').text(String(place));
          return number ? { number, carrier: parcel.text('tracking_company'), url } : [];
        }),
      ),
    note: from.text('note'),
    created_at: from.time('created_at'),
    updated_at: from.time('updated_at'),
  };
}
