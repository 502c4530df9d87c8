import type { AddressDto, OrderDto, OrderLineDto, TrackingDto } from '#contracts';
import type { Entity } from '../adapter.js';
import { method, unlessBlank } from '../reading/address.js';
import type { Fields } from '../reading/fields.js';
import { absolute, minus, per, percent, sum, ZERO } from '../reading/money.js';
import { title } from './woocommerce.text.js';

const STATUSES = new Map<string | null, OrderDto['status']>([
  ['pending', 'pending'],
  ['failed', 'pending'],
  ['processing', 'processing'],
  ['on-hold', 'on_hold'],
  ['completed', 'completed'],
  ['cancelled', 'cancelled'],
  ['refunded', 'refunded'],
]);

export const address = (from: Fields): AddressDto | null =>
  unlessBlank({
    first_name: from.text('first_name'),
    last_name: from.text('last_name'),
    company: from.text('company'),
    line1: from.text('address_1'),
    line2: from.text('address_2'),
    postal_code: from.text('postcode'),
    city: from.text('city'),
    region: from.text('state'),
    country: from.text('country')?.toUpperCase() ?? null,
    phone: from.text('phone'),
    vat_id: null,
  });

function line(item: Fields, taxLines: Fields[]): OrderLineDto {
  const quantity = item.number('quantity') ?? item.missing('quantity');
  const total = item.requiredMoney('total');
  const subtotal = item.optionalMoney('subtotal') ?? total;
  const rates = item
    .list('taxes')
    .filter((tax) => tax.text('total') !== null)
    .map((tax) => taxLines.find((rate) => rate.text('rate_id') === tax.text('id'))?.optionalMoney('rate_percent'));
  return {
    id: item.id(),
    product_id: item.optionalId('product_id'),
    variant_id: item.optionalId('variation_id'),
    sku: item.text('sku'),
    name: title(item, 'name'),
    quantity,
    unit_price: per(subtotal, quantity),
    discount_total: minus(subtotal, total),
    tax_total: item.money('total_tax'),
    tax_rate: rates.length > 0 && rates.every((rate) => typeof rate === 'string') ? percent(sum(rates)) : null,
    total,
  };
}

/** WooCommerce itself has no tracking; this is where its Shipment Tracking extension keeps it. */
function tracking(from: Fields): TrackingDto[] {
  const parcels = from.list('meta_data').find((meta) => meta.text('key') === '_wc_shipment_tracking_items');
  return (parcels?.at('value').value ? parcels.list('value') : []).flatMap((parcel) => {
    const number = parcel.text('tracking_number');
    const carrier = parcel.text('custom_tracking_provider') ?? parcel.text('tracking_provider');
    return number ? { number, carrier, url: parcel.text('custom_tracking_link') } : [];
  });
}

/** Cash on delivery is `processing` without being paid, so only the date of payment tells. */
function paymentStatus(from: Fields, status: string | null, refunded: string): OrderDto['payment_status'] {
  if (status === 'refunded' || status === 'failed') return status;
  if (refunded !== ZERO) return 'partially_refunded';
  return from.text('date_paid_gmt') ? 'paid' : 'pending';
}

export function order({ fields: from }: Entity): OrderDto {
  const id = from.id();
  const status = from.word('status');
  const taxLines = from.list('tax_lines');
  const lines = from.list('line_items').map((item) => line(item, taxLines));
  const refunded = absolute(sum(from.list('refunds').map((refund) => refund.money('total'))));
  const billing = from.at('billing');
  const [shipping] = from.list('shipping_lines');
  return {
    id,
    number: from.text('number') ?? id,
    status: STATUSES.get(status) ?? 'other',
    platform_status: status,
    payment_status: paymentStatus(from, status, refunded),
    fulfillment_status: status === 'completed' || from.text('date_completed_gmt') ? 'fulfilled' : 'unfulfilled',
    test: false,
    currency: from.currency('currency'),
    // The shop's `prices_include_tax` tells how prices were typed in. An order's amounts are net either way.
    prices_include_tax: false,
    subtotal: sum(lines.flatMap((item) => [item.total, item.discount_total])),
    discount_total: from.money('discount_total'),
    shipping_total: from.money('shipping_total'),
    fee_total: sum(from.list('fee_lines').map((fee) => fee.money('total'))),
    tax_total: from.money('total_tax'),
    total: from.requiredMoney('total'),
    refunded_total: refunded,
    customer: {
      id: from.optionalId('customer_id'),
      email: billing.text('email'),
      first_name: billing.text('first_name'),
      last_name: billing.text('last_name'),
    },
    billing_address: address(billing),
    shipping_address: address(from.at('shipping')),
    lines,
    payment_method: method(from.text('payment_method'), title(from, 'payment_method_title')),
    shipping_method: shipping ? method(shipping.text('method_id'), title(shipping, 'method_title')) : null,
    tracking: tracking(from),
    note: from.text('customer_note'),
    created_at: from.time('date_created_gmt'),
    updated_at: from.time('date_modified_gmt'),
  };
}
