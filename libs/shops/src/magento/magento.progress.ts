// How far an order has come: its statuses, and the payment, shipments and refunds behind them.
import type { OrderDto } from '#contracts';
import type { Entity, Milestone, Milestones } from '../adapter.js';
import type { Fields } from '../reading/fields.js';
import { isLess, ZERO } from '../reading/money.js';
import { isBundle, linesIn, type Line } from './magento.lines.js';

const STATUSES = new Map<string, OrderDto['status']>([
  ['new', 'pending'],
  ['pending_payment', 'pending'],
  ['payment_review', 'on_hold'],
  ['holded', 'on_hold'],
  ['processing', 'processing'],
  ['complete', 'completed'],
  ['closed', 'completed'],
  ['canceled', 'cancelled'],
]);

/** The state of an invoice that is paid, and of a credit memo that is refunded. */
const SETTLED = 2;

/** Magento leaves out what was never paid or refunded. That means "none" only in an order that was sent whole. */
export const isWhole = (order: Fields): boolean => order.has('state') && order.has('items');

const isShipped = (item: Fields): boolean => Boolean(item.number('qty_shipped'));

export const hasShipped = (order: Fields): boolean => order.list('items').some(isShipped);

export const hasInvoice = (order: Fields): boolean => order.has('total_paid') || order.has('total_invoiced');

export const hasRefund = (order: Fields): boolean => order.money('total_refunded') !== ZERO;

/** One that only takes free goods back refunds no money. */
export const hasCreditMemo = (order: Fields): boolean =>
  hasRefund(order) || order.list('items').some((item) => item.number('qty_refunded'));

export function isPaid(order: Fields): boolean {
  const total = order.money('grand_total');
  if (total === ZERO) return hasInvoice(order);
  return !isLess(order.money('total_paid'), total);
}

export function paymentStatus(order: Fields): OrderDto['payment_status'] {
  const paid = order.optionalMoney('total_paid');
  if (hasRefund(order))
    return isLess(order.money('total_refunded'), paid ?? order.money('grand_total'))
      ? 'partially_refunded'
      : 'refunded';
  if (isPaid(order)) return 'paid';
  if (paid !== null && paid !== ZERO) return 'partially_paid';
  if (order.at('payment').money('amount_authorized') !== ZERO) return 'authorized';
  return paid !== null || isWhole(order) ? 'pending' : null;
}

/** Magento also closes orders of which nothing was refunded, such as those of downloads. */
export function status(order: Fields): OrderDto['status'] {
  const state = order.word('state');
  if (state === 'closed' && paymentStatus(order) === 'refunded') return 'refunded';
  return state === null ? null : (STATUSES.get(state) ?? 'other');
}

/** What was refunded may have been shipped before. Only in an order that Magento has ended is it taken to be the rest. */
function isToShip(item: Fields, isOver: boolean): boolean {
  const count = (what: string) => item.number(`qty_${what}`) ?? 0;
  const gone = isOver ? count('shipped') + count('refunded') : Math.max(count('shipped'), count('refunded'));
  return !item.flag('is_virtual') && gone + count('canceled') < count('ordered');
}

/** A bundle's own row grows with every document that has one of its parts, so it counts only where they do not. */
function isOpen(line: Line, isOver: boolean): boolean {
  const { item, parts } = line;
  const isCountedAsOne = item.number('qty_canceled') || (isShipped(item) && !parts.some(isShipped));
  const rows = isBundle(line) && parts.length > 0 && !isCountedAsOne ? parts : [item];
  return rows.some((row) => isToShip(row, isOver));
}

/** `complete` proves nothing: Magento adds bundles and their parts up, and so ends an order that has more to ship. */
export function fulfillmentStatus(order: Fields): OrderDto['fulfillment_status'] {
  if (!order.has('items')) return null;
  if (!hasShipped(order)) return 'unfulfilled';
  const isOver = ['complete', 'closed'].includes(order.word('state') ?? '');
  return linesIn(order).some((line) => isOpen(line, isOver)) ? 'partial' : 'fulfilled';
}

const milestone = (document: Fields): Milestone => ({ id: document.id('entity_id'), at: document.time('created_at') });

export const settled = (documents: Fields | undefined): Fields[] | undefined =>
  documents?.list().filter((document) => document.number('state') === SETTLED);

const movesMoney = (document: Fields): boolean => document.optionalMoney('grand_total') !== ZERO;

/** An order has one payment, however many invoices share it. It goes by the order's id, which every message has. */
export function milestonesOf({ fields: order, extras }: Entity, dto: OrderDto): Milestones {
  const none = isWhole(order) ? [] : undefined;
  return {
    paid: isPaid(order) ? [{ id: dto.id, at: settled(extras?.invoices)?.at(-1)?.time('created_at') ?? null }] : none,
    shipped: hasShipped(order) ? extras?.shipments?.list().map(milestone) : none,
    refunded: hasRefund(order) ? settled(extras?.creditmemos)?.filter(movesMoney).map(milestone) : none,
  };
}
