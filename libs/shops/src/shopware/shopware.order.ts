import type { OrderDto, OrderDtoV2 } from '#contracts';
import type { Entity, Milestone, Milestones } from '../adapter.js';
import { method } from '../reading/address.js';
import type { Fields } from '../reading/fields.js';
import { minus, ZERO } from '../reading/money.js';
import { version2FieldsOf } from './shopware.order-v2.js';
import { fulfillmentStatus, parcelsOf, shipmentsOf, trackingOf } from './shopware.deliveries.js';
import { linesOf } from './shopware.lines.js';
import { paymentOf } from './shopware.payments.js';
import { partsOf, statesOf } from './shopware.states.js';
import {
  address,
  addressAt,
  isLoaded,
  lastChangeOf,
  methodCodeOf,
  stateOf,
  taxIn,
  translated,
} from './shopware.values.js';

const STATUSES = new Map<string, OrderDto['status']>([
  ['open', 'pending'],
  ['in_progress', 'processing'],
  ['completed', 'completed'],
  ['cancelled', 'cancelled'],
]);

const methodOf = (from: Fields | undefined) => (from ? method(methodCodeOf(from), translated(from, 'name')) : null);

/** The total less the net amount would count cash rounding as tax, so it is the last resort. */
function taxOf(order: Fields, total: string): string | null {
  const price = order.at('price');
  const net = order.optionalMoney('amountNet') ?? price.optionalMoney('netPrice');
  return taxIn(price) ?? (net && minus(price.optionalMoney('rawTotal') ?? total, net));
}

/** Whatever the DTO shows that can change without the order's own time. */
function changingParts(order: Fields): Fields[] {
  const transactions = order.list('transactions');
  const captures = transactions.flatMap((one) => one.list('captures'));
  const refunds = captures.flatMap((capture) => capture.list('refunds'));
  const deliveries = order.list('deliveries');
  const addresses = [addressAt(order, 'billingAddress'), ...deliveries.map((one) => one.at('shippingOrderAddress'))];
  return [...transactions, ...captures, ...refunds, ...deliveries, ...addresses];
}

export function order(entity: Entity, { metadata_keys = [] as string[] } = {}): OrderDtoV2 {
  const { fields: from } = entity;
  const id = from.id();
  const state = stateOf(from);
  const total = from.optionalMoney('amountTotal') ?? from.at('price').requiredMoney('totalPrice');
  const taxStatus = from.word('taxStatus') ?? from.at('price').word('taxStatus');
  const items = isLoaded(from, 'lineItems') ? linesOf(from) : undefined;
  const payment = paymentOf(entity, total);
  const { leading: transaction, refundedTotal } = payment;
  const parcel = parcelsOf(entity)[0]?.fields;
  const buyer = from.at('orderCustomer');
  return {
    id,
    number: from.text('orderNumber') ?? id,
    status: state === null ? null : (STATUSES.get(state) ?? 'other'),
    platform_status: state,
    payment_status: transaction?.status ?? null,
    fulfillment_status: fulfillmentStatus(entity),
    test: false,
    currency: from.at('currency').currency('isoCode'),
    prices_include_tax: taxStatus === null ? null : taxStatus === 'gross',
    subtotal: items?.subtotal ?? null,
    discount_total: items?.discount ?? null,
    shipping_total: from.optionalMoney('shippingTotal') ?? from.at('shippingCosts').optionalMoney('totalPrice'),
    fee_total: ZERO,
    tax_total: taxOf(from, total),
    total,
    refunded_total: refundedTotal,
    customer: {
      // Shopware keeps a customer's row for a guest too.
      id: buyer.at('customer').flag('guest') ? null : buyer.optionalId('customerId'),
      email: buyer.text('email'),
      first_name: buyer.text('firstName'),
      last_name: buyer.text('lastName'),
    },
    billing_address: address(addressAt(from, 'billingAddress')),
    shipping_address: parcel ? address(parcel.at('shippingOrderAddress')) : null,
    lines: items?.lines ?? [],
    payment_method: methodOf(transaction?.fields.at('paymentMethod')),
    shipping_method: methodOf(parcel?.at('shippingMethod')),
    tracking: partsOf(entity, 'deliveries').flatMap(trackingOf),
    note: from.text('customerComment'),
    created_at: from.time('orderDateTime') ?? from.time('createdAt'),
    updated_at: lastChangeOf([from, ...changingParts(from)]),
    ...version2FieldsOf(entity, payment, total, metadata_keys),
  };
}

/** The order's own time is that of its cancellation only in the message that tells of it. */
function cancellationTime(entity: Entity): string | null {
  const { fields, extras } = entity;
  if (extras?.message?.word('event') === 'state_enter.order.state.cancelled') return fields.time('updatedAt');
  return statesOf(entity, { fields, state: 'cancelled' }).at(-1)?.at ?? null;
}

export function milestonesOf(entity: Entity, { total, platform_status: state }: OrderDto): Milestones {
  const cancelledAt = state === 'cancelled' ? cancellationTime(entity) : null;
  const { paid, refunded } = paymentOf(entity, total).milestones;
  const bare = (some?: Milestone[]) => some?.map(({ id, at }) => ({ id, at }));
  return {
    paid: bare(paid),
    refunded: bare(refunded),
    shipped: bare(shipmentsOf(entity)),
    cancelledAt,
    cancellationId: cancelledAt,
  };
}
