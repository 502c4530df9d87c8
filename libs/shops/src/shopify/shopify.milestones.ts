import type { OrderDto } from '#contracts';
import type { Entity, Milestone, Milestones } from '../adapter.js';
import { carries, type Fields } from '../reading/fields.js';
import { isLess, sum } from '../reading/money.js';
import { paymentsOf, repaymentsOf } from './shopify.payments.js';

function refundOf(refund: Fields): Milestone | [] {
  const repayment = repaymentsOf(refund).at(-1);
  return repayment ? { id: refund.id(), at: repayment.time('processed_at') ?? refund.time('created_at') } : [];
}

/** A webhook tells of the payment by its status alone, so the id cannot be a transaction's. */
function paid({ payment_status, payments, total }: OrderDto): Milestone[] | undefined {
  if (payment_status === null) return undefined;
  // An order is `refunded` too where only a deposit was paid, and paid back.
  const isShort = payment_status !== 'paid' && payments && isLess(sum(payments.map(({ amount }) => amount)), total);
  return isShort ? [] : [{ id: 'paid', at: payments?.at(-1)?.created_at ?? null }];
}

export function milestonesOf({ fields: from }: Entity, order: OrderDto): Milestones {
  return {
    paid: paid({ ...order, payments: paymentsOf(from) }),
    shipped: order.shipments?.map(({ id, created_at }) => ({ id, at: created_at })),
    refunded: carries(from, 'refunds') ? from.list('refunds').flatMap(refundOf) : undefined,
    cancelledAt: from.time('cancelled_at'),
  };
}
