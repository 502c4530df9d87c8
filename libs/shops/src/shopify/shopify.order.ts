import type { AddressDto, OrderDtoV2, OrderLineDtoV2 } from '#contracts';
import type { DtoOptions, Entity } from '../adapter.js';
import { method, unlessBlank } from '../reading/address.js';
import { carries, type Fields } from '../reading/fields.js';
import { minus, percent, sum, times, ZERO } from '../reading/money.js';
import { afterEdits } from './shopify.edits.js';
import { paymentsOf, refundsOf } from './shopify.payments.js';
import { shipmentsOf } from './shopify.shipments.js';
import { totalsOf } from './shopify.totals.js';
import { attributesOf } from './shopify.values.js';

const PAYMENT_STATUSES = new Map<string | null, OrderDtoV2['payment_status']>([
  ['pending', 'pending'],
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

/** A property whose name starts with `_` is an app's own, and is hidden from the customer. */
function optionsOf(item: Fields): NonNullable<OrderLineDtoV2['options']> {
  const variant = item.text('variant_title');
  const properties = attributesOf(item, 'properties').filter(({ name }) => !name.startsWith('_'));
  return variant === null ? properties : [{ name: 'Variant', value: variant }, ...properties];
}

function line(item: Fields): OrderLineDtoV2 {
  const quantity = item.number('quantity') ?? item.missing('quantity');
  const price = item.requiredMoney('price');
  const allocations = item.list('discount_allocations');
  const discount =
    allocations.length > 0
      ? sum(allocations.map((share) => share.money('amount')))
      : (item.optionalMoney('total_discount') ?? (carries(item, 'discount_allocations') ? ZERO : null));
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
    tax_total: carries(item, 'tax_lines') ? sum(taxes.map((tax) => tax.money('price'))) : null,
    tax_rate: taxes.length > 0 ? percent(sum(taxes.map((tax) => tax.money('rate'))), 100) : null,
    total: minus(times(price, quantity), discount ?? ZERO),
    options: carries(item, 'properties') ? optionsOf(item) : null,
    // Shopify sells a bundle as one line for each of its products.
    parts: [],
  };
}

/** The order's own fields that `metadata_keys` can name, besides its note attributes. */
const METADATA_FIELDS = ['tags', 'po_number', 'customer_locale', 'source_name'];

function metadataOf(from: Fields, keys: string[]): OrderDtoV2['metadata'] {
  if (keys.length === 0) return {};
  const own = METADATA_FIELDS.map((name) => ({ name, value: from.text(name) })).filter(({ value }) => value !== null);
  const known = new Map([...own, ...attributesOf(from, 'note_attributes')].map(({ name, value }) => [name, value]));
  return Object.fromEntries(keys.filter((key) => known.has(key)).map((key) => [key, known.get(key)]));
}

/** A gift card that pays a part of an order is listed first, and is not how the customer chose to pay. */
function gatewayOf(from: Fields): string | null {
  const list = from.at('payment_gateway_names');
  const names = list.list().map((_, place) => list.text(String(place)));
  return names.find((name) => name !== 'gift_card') ?? names[0] ?? null;
}

function fulfillmentStatus(from: Fields): OrderDtoV2['fulfillment_status'] {
  if (!carries(from, 'fulfillment_status')) return null;
  const word = from.word('fulfillment_status');
  return word === 'fulfilled' || word === 'partial' ? word : 'unfulfilled';
}

function statusOf(
  closed: string | undefined,
  order: Pick<OrderDtoV2, 'payment_status' | 'fulfillment_status'>,
): OrderDtoV2['status'] {
  const payment = order.payment_status;
  if (closed === 'cancelled') return 'cancelled';
  if (payment === 'refunded') return 'refunded';
  if (closed) return 'completed';
  if (payment === null) return null;
  if (payment === 'pending' || payment === 'failed') return 'pending';
  return order.fulfillment_status === 'fulfilled' ? 'completed' : 'processing';
}

export function order({ fields: from }: Entity, { metadata_keys }: DtoOptions): OrderDtoV2 {
  const id = from.id();
  const lines = from.list('line_items').map(line);
  const shipping = from.list('shipping_lines');
  const buyer = from.at('customer');
  const billing = address(from.at('billing_address'));
  const payment_status = PAYMENT_STATUSES.get(from.word('financial_status')) ?? null;
  const fulfillment_status = fulfillmentStatus(from);
  const gateway = gatewayOf(from);
  const closed = from.text('cancelled_at') ? 'cancelled' : from.text('closed_at') ? 'closed' : undefined;
  const status = statusOf(closed, { payment_status, fulfillment_status });
  const totals = totalsOf(from, lines);
  const refunds = refundsOf(from, lines);
  const repaid = refunds?.map(({ amount }) => amount);
  const shipments = shipmentsOf(from, lines);
  const rate = shipping.find((one) => !one.flag('is_removed'));

  const placed: OrderDtoV2 = {
    id,
    number: from.text('name') ?? from.text('order_number') ?? id,
    status,
    platform_status: closed ?? (status && 'open'),
    payment_status,
    fulfillment_status,
    test: from.flag('test') ?? false,
    currency: from.currency('currency'),
    prices_include_tax: from.flag('taxes_included'),
    subtotal: totals.subtotal,
    discount_total: totals.discount_total,
    shipping_total: totals.shipping_total,
    fee_total: totals.fee_total,
    tax_total: totals.tax_total,
    total: totals.total,
    refunded_total: !repaid || repaid.includes(null) ? null : sum(repaid),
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
    shipping_method: rate ? method(rate.text('code'), rate.text('title')) : null,
    tracking: shipments?.flatMap(({ tracking }) => tracking) ?? [],
    note: from.text('note'),
    created_at: from.time('created_at'),
    updated_at: from.time('updated_at'),
    coupons: carries(from, 'discount_codes')
      ? from.list('discount_codes').flatMap((one) => one.text('code') ?? [])
      : null,
    payments: paymentsOf(from),
    refunds,
    shipments,
    rounding_total: totals.rounding_total,
    metadata: metadataOf(from, metadata_keys),
  };
  return afterEdits(placed, from);
}
