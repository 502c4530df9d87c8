import type { OrderDto, OrderDtoV2, PaymentDto, SourceOptions } from '#contracts';
import type { Entity } from '../adapter.js';
import { method } from '../reading/address.js';
import { carries, type Fields } from '../reading/fields.js';
import { absolute, isLess, sum, ZERO } from '../reading/money.js';
import { line } from './woocommerce.lines.js';
import { refunds } from './woocommerce.refunds.js';
import { fulfillmentStatus, shipments, tracking } from './woocommerce.shipping.js';
import { address, meta, plain } from './woocommerce.text.js';

const STATUSES = new Map<string, OrderDto['status']>([
  ['pending', 'pending'],
  ['failed', 'pending'],
  ['processing', 'processing'],
  ['on-hold', 'on_hold'],
  ['completed', 'completed'],
  ['cancelled', 'cancelled'],
  ['refunded', 'refunded'],
]);

/** The sum of one amount over a list. It is unknown if the list, or any entry's amount, is left out. */
function totalOf(from: Fields, list: string, key: string): string | null {
  const amounts = from.list(list).map((entry) => entry.optionalMoney(key));
  return carries(from, list) && !amounts.includes(null) ? sum(amounts) : null;
}

/** Cash on delivery is `processing` without being paid, so only the date of payment tells. */
function paymentStatus(from: Fields, total: string, refunded: string | null): OrderDto['payment_status'] {
  const status = from.word('status');
  if (status === 'refunded' || status === 'failed') return status;
  if (refunded !== null && refunded !== ZERO) return isLess(refunded, total) ? 'partially_refunded' : 'refunded';
  if (!carries(from, 'date_paid_gmt')) return null;
  return from.text('date_paid_gmt') ? 'paid' : 'pending';
}

/** WooCommerce knows one payment for an order, of its whole total. It also calls a free order paid. */
function payments(from: Fields, total: string): PaymentDto[] | null {
  if (!carries(from, 'date_paid_gmt')) return null;
  const created_at = from.time('date_paid_gmt');
  if (created_at === null || total === ZERO) return [];
  return [
    { transaction_id: plain(from, 'transaction_id'), method: from.text('payment_method'), amount: total, created_at },
  ];
}

const coupons = (from: Fields): string[] | null =>
  carries(from, 'coupon_lines') ? from.list('coupon_lines').flatMap((coupon) => plain(coupon, 'code') ?? []) : null;

const metadata = (from: Fields, keys: string[]): OrderDtoV2['metadata'] =>
  Object.fromEntries(
    keys.map((key) => [key, meta(from, key)?.at('value').value] as const).filter(([, value]) => value !== undefined),
  );

export function order(entity: Entity, { metadata_keys }: Pick<SourceOptions, 'metadata_keys'>): OrderDtoV2 {
  const from = entity.fields;
  const id = from.id();
  const status = from.word('status');
  const total = from.requiredMoney('total');
  const taxLines = from.list('tax_lines');
  const ofRefunds = totalOf(from, 'refunds', 'total');
  const refunded = ofRefunds && absolute(ofRefunds);
  const billing = from.at('billing');
  const [shipping] = from.list('shipping_lines');
  return {
    id,
    number: plain(from, 'number') ?? id,
    status: status === null ? null : (STATUSES.get(status) ?? 'other'),
    platform_status: status,
    payment_status: paymentStatus(from, total, refunded),
    fulfillment_status: fulfillmentStatus(from),
    test: false,
    currency: from.currency('currency'),
    // The shop's `prices_include_tax` tells how prices were typed in. An order's amounts are net either way.
    prices_include_tax: false,
    subtotal: totalOf(from, 'line_items', 'subtotal'),
    discount_total: from.optionalMoney('discount_total'),
    shipping_total: from.optionalMoney('shipping_total'),
    fee_total: totalOf(from, 'fee_lines', 'total'),
    tax_total: from.optionalMoney('total_tax'),
    total,
    refunded_total: refunded,
    customer: {
      id: from.optionalId('customer_id'),
      email: plain(billing, 'email'),
      first_name: plain(billing, 'first_name'),
      last_name: plain(billing, 'last_name'),
    },
    billing_address: address(billing),
    shipping_address: address(from.at('shipping')),
    lines: from.list('line_items').map((item) => line(item, taxLines)),
    payment_method: method(from.text('payment_method'), plain(from, 'payment_method_title')),
    shipping_method: shipping ? method(shipping.text('method_id'), plain(shipping, 'method_title')) : null,
    tracking: tracking(entity),
    note: plain(from, 'customer_note'),
    coupons: coupons(from),
    payments: payments(from, total),
    refunds: refunds(entity),
    shipments: shipments(entity),
    // WooCommerce has no cash rounding. Plugins add it as a fee.
    rounding_total: ZERO,
    metadata: metadata(from, metadata_keys),
    created_at: from.time('date_created_gmt'),
    updated_at: from.time('date_modified_gmt'),
  };
}
