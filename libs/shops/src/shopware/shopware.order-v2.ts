// What version 2 of the order adds.
import type { OrderDtoV2, PaymentDto, RefundDto, ShipmentDto } from '#contracts';
import type { Entity } from '../adapter.js';
import type { Fields } from '../reading/fields.js';
import { isLess, minus, sum, ZERO } from '../reading/money.js';
import { shipmentsOf, trackingOf } from './shopware.deliveries.js';
import type { Payment, Transaction } from './shopware.payments.js';
import { byTime } from './shopware.states.js';
import { isLoaded, methodCodeOf, oldestFirst, taxIn } from './shopware.values.js';

/** Where PayPal's extension keeps the id of its capture. */
const PAYPAL_ID = 'swag_paypal_resource_id';

type Additions = Pick<OrderDtoV2, 'coupons' | 'payments' | 'refunds' | 'shipments' | 'rounding_total' | 'metadata'>;

export function version2FieldsOf(entity: Entity, payment: Payment, total: string, keys: readonly string[]): Additions {
  const { fields: order } = entity;
  const items = order.list('lineItems');
  const skus = new Map(items.map((item) => [item.text('id'), item.at('payload').text('productNumber')]));
  const lineOf = (position: Fields) => {
    const line_id = position.optionalId('orderLineItemId');
    return { line_id, sku: skus.get(line_id) ?? null, quantity: position.number('quantity') };
  };
  const codes = items.flatMap((item) => (item.word('type') === 'promotion' && item.at('payload').text('code')) || []);
  const unrounded = order.at('price').optionalMoney('rawTotal');
  const transactions = payment.milestones.paid && payment.transactions;
  return {
    coupons: isLoaded(order, 'lineItems') ? [...new Set(codes)].sort() : null,
    payments: transactions?.flatMap((one) => paymentsOf(one, entity)) ?? null,
    refunds: transactions?.flatMap((one) => refundsOf(one, lineOf)).sort(byCreation) ?? null,
    shipments: shipmentsIn(entity, lineOf),
    rounding_total: unrounded && minus(total, unrounded),
    metadata: metadataOf([order, ...oldestFirst(order.list('transactions')).reverse()], keys),
  };
}

type LineOf = (position: Fields) => { line_id: string | null; sku: string | null; quantity: number | null };

const byCreation = (one: RefundDto, other: RefundDto) => byTime({ at: one.created_at }, { at: other.created_at });

/** A payment extension records each capture. Of what it has not recorded, all that is known is that it was paid. */
function paymentsOf({ fields, payments, amount }: Transaction, { extras }: Entity): PaymentDto[] {
  const method = methodCodeOf(fields.at('paymentMethod'));
  const completed = extras?.completedStates?.list().map(({ value }) => value) ?? [];
  const captured = oldestFirst(fields.list('captures'))
    .filter((capture) => completed.includes(capture.text('stateId')))
    .map((capture) => ({
      transaction_id: capture.text('externalReference'),
      method,
      amount: capture.at('amount').requiredMoney('totalPrice'),
      created_at: capture.time('createdAt'),
    }));
  const rest = minus(amount, sum(captured.map((capture) => capture.amount)));
  if (captured.length > 0 && !isLess(ZERO, rest)) return captured;
  const transaction_id = captured.length > 0 ? null : fields.at('customFields').text(PAYPAL_ID);
  return [...captured, ...payments.map(({ at }) => ({ transaction_id, method, amount: rest, created_at: at }))];
}

/** A refund that was only set as a state has no amount on record, unless it takes all that the others have left. */
function refundsOf(transaction: Transaction, lineOf: LineOf): RefundDto[] {
  const refunds: RefundDto[] = [];
  // A chargeback that another refund follows was won, so it has taken nothing.
  const standing: RefundDto[] = [];
  for (const { id, at, state, record } of transaction.refunds.toSorted(byTime)) {
    const positions = record && isLoaded(record, 'positions') ? oldestFirst(record.list('positions')) : undefined;
    const amounts = record
      ? { amount: record.at('amount').requiredMoney('totalPrice'), tax_total: taxIn(record.at('amount')) }
      : state === 'refunded_partially'
        ? UNKNOWN
        : restOf(transaction, standing);
    refunds.push({
      id,
      ...amounts,
      reason: record?.text('reason') ?? (state === 'chargeback' ? state : null),
      created_at: at,
      lines:
        positions?.map((position) => ({
          ...lineOf(position),
          total: position.at('amount').optionalMoney('totalPrice'),
          tax_total: taxIn(position.at('amount')),
        })) ?? null,
    });
    if (state !== 'chargeback') standing.push(refunds.at(-1)!);
  }
  return refunds;
}

const UNKNOWN = { amount: null, tax_total: null };

/** What the refunds so far have left of a transaction, where that is known and is more than nothing. */
function restOf({ fields, received }: Transaction, before: RefundDto[]): Pick<RefundDto, 'amount' | 'tax_total'> {
  const rest = (whole: string | null, key: 'amount' | 'tax_total') => {
    const taken = before.map((refund) => refund[key]);
    return whole === null || taken.includes(null) ? null : minus(whole, sum(taken));
  };
  const amount = rest(received, 'amount');
  return amount && isLess(ZERO, amount)
    ? { amount, tax_total: rest(taxIn(fields.at('amount')), 'tax_total') }
    : UNKNOWN;
}

/** Shopware keeps lines and tracking codes for a whole delivery, and does not record what a part of it held. */
function shipmentsIn(entity: Entity, lineOf: LineOf): ShipmentDto[] | null {
  const shipments = shipmentsOf(entity);
  const isWhole = (parcel: Fields) => shipments!.filter((other) => other.parcel.fields === parcel).length === 1;
  return (
    shipments?.map(({ id, at, state, parcel }) => {
      const { fields } = parcel;
      const hasLines = state === 'shipped' && isWhole(fields) && isLoaded(fields, 'positions');
      const lines = hasLines ? oldestFirst(fields.list('positions')).map(lineOf) : null;
      return { id, created_at: at, tracking: trackingOf(parcel), lines };
    }) ?? null
  );
}

/** Each key from the first of the owners whose custom fields have it. */
function metadataOf(owners: Fields[], keys: readonly string[]): Record<string, unknown> {
  const all = owners.map((owner) => (owner.at('customFields').value ?? {}) as Record<string, unknown>);
  return Object.fromEntries(
    keys.flatMap((key) => {
      const fields = all.find((one) => !Array.isArray(one) && Object.hasOwn(one, key));
      return fields ? [[key, fields[key]]] : [];
    }),
  );
}
