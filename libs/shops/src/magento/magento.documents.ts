// An order's payments, refunds and shipments, from its invoices, credit memos and shipments.
import { Decimal } from 'decimal.js';
import type { PaymentDto, RefundDto, ShipmentDto, TrackingDto } from '#contracts';
import type { Entity } from '../adapter.js';
import type { Fields } from '../reading/fields.js';
import { isLess, minus, sum, ZERO } from '../reading/money.js';
import { isBundle, netDiscount, quantityOf, type Line } from './magento.lines.js';
import { hasCreditMemo, hasRefund, hasShipped, isWhole, settled } from './magento.progress.js';

/** The rows of a document that make one of its lines. */
interface Entry {
  reference: { line_id: string; sku: string | null; quantity: number };
  rows: Fields[];
}

/** Whether a document counts a bundle by its parts, given its rows for those and for the bundle itself. */
type CountsParts = (rows: Fields[], own: Fields | undefined) => boolean;

/** Magento keeps quantities to four places. */
const QUANTITY_PLACES = 4;

/** A document may have four places, but Magento moves and counts whole cents. */
const inCents = (amount: string): string => new Decimal(amount).toFixed(2);

const centsAt = (from: Fields, key: string): string | null => (from.has(key) ? inCents(from.money(key)) : null);

const countOf = (row: Fields | undefined): number => row?.number('qty') ?? 0;

/** How many whole bundles the rows of the parts make, or undefined if some parts are ahead of others. */
function wholeBundles({ item, parts }: Line, rowOf: (item: Fields) => Fields | undefined): number | undefined {
  const counts = parts.map((part) => (countOf(rowOf(part)) / quantityOf(part)) * quantityOf(item));
  const [count, other] = new Set(counts.map((one) => Number(one.toFixed(QUANTITY_PLACES))));
  return other === undefined && Number.isInteger(count) ? count : undefined;
}

/**
 * Where a bundle is counted by its parts, its own row is a placeholder whose quantity says nothing. The parts then make one
 * line if they are whole bundles, and else a line each, under the bundle's id.
 */
function entriesIn(document: Fields, lines: Line[], countsParts: CountsParts): Entry[] {
  const byItem = new Map(document.list('items').map((row) => [row.optionalId('order_item_id'), row]));
  const rowOf = (item: Fields) => byItem.get(item.id('item_id'));
  return lines.flatMap((line) => {
    const entry = (item: Fields, quantity: number, row = rowOf(item)): Entry[] =>
      quantity > 0
        ? [{ reference: { line_id: line.item.id('item_id'), sku: item.text('sku'), quantity }, rows: row ? [row] : [] }]
        : [];
    const rows = line.parts.flatMap((part) => rowOf(part) ?? []);
    if (!isBundle(line) || !countsParts(rows, rowOf(line.item))) return entry(line.item, countOf(rowOf(line.item)));
    const bundles = wholeBundles(line, rowOf);
    if (bundles === undefined) return line.parts.flatMap((part) => entry(part, countOf(rowOf(part))));
    return entry(line.item, bundles).map(({ reference }) => ({ reference, rows }));
  });
}

/** An extension may record a payment without an invoice, or keep its id only as the order's last transaction. */
export function payments({ fields: order, extras }: Entity): PaymentDto[] | null {
  const paid = order.optionalMoney('total_paid');
  if (paid === null || paid === ZERO) return paid !== null || isWhole(order) ? [] : null;
  const method = order.at('payment').text('method');
  const last = lastPaymentId(order, extras?.creditmemos);
  const invoices = settled(extras?.invoices)?.filter((invoice) => invoice.money('grand_total') !== ZERO) ?? [];
  const invoiced = invoices.map((invoice) => ({
    transaction_id: invoice.text('transaction_id'),
    method,
    amount: invoice.money('grand_total'),
    created_at: invoice.time('created_at'),
  }));
  const rest = inCents(minus(paid, sum(invoiced.map(({ amount }) => amount))));
  if (!isLess(ZERO, rest))
    return invoiced.length === 1
      ? [{ ...invoiced[0]!, transaction_id: invoiced[0]!.transaction_id ?? last }]
      : invoiced;
  const isTaken = invoiced.some(({ transaction_id }) => transaction_id === last);
  return [...invoiced, { transaction_id: isTaken ? null : last, method, amount: rest, created_at: null }];
}

/** A refund through the payment provider becomes the last transaction, and only its credit memo shows that. */
function lastPaymentId(order: Fields, creditMemos: Fields | undefined): string | null {
  const id = order.at('payment').text('last_trans_id');
  const mayBeRefund = creditMemos?.list().some((memo) => memo.text('transaction_id') === id) ?? hasRefund(order);
  return mayBeRefund ? null : id;
}

/** A bundle with dynamic prices has its amounts on its parts, which may be free, and none on its own row. */
const hasPricedParts: CountsParts = (rows, own) =>
  rows.some((row) => (own?.has('row_total') ? row.money('row_total') !== ZERO : row.has('row_total')));

/** Unlike an order's, a credit memo's `row_total` is before its discount. */
const netTotal = (row: Fields): string => minus(row.money('row_total'), netDiscount(row));

/** Magento asks for no reason, so a credit memo's first comment stands for it. */
const reasonOf = (memo: Fields): string | null =>
  memo
    .list('comments')
    .sort((one, other) => (one.number('entity_id') ?? 0) - (other.number('entity_id') ?? 0))[0]
    ?.text('comment') ?? null;

/** Rounds the running total and not each amount, so that the lines still add up to their credit memo. */
function eachInCents(amounts: string[]): string[] {
  let exact = ZERO;
  return amounts.map((amount) => {
    const before = inCents(exact);
    exact = sum([exact, amount]);
    return minus(inCents(exact), before);
  });
}

function refundedLines(memo: Fields, lines: Line[]): RefundDto['lines'] {
  const entries = entriesIn(memo, lines, hasPricedParts);
  const amounts = (read: (row: Fields) => string) => eachInCents(entries.map(({ rows }) => sum(rows.map(read))));
  const [totals, taxes] = [amounts(netTotal), amounts((row) => row.money('tax_amount'))];
  return entries.map(({ reference }, at) => ({ ...reference, total: totals[at]!, tax_total: taxes[at]! }));
}

export function refunds({ fields: order, extras }: Entity, lines: Line[]): RefundDto[] | null {
  if (!hasCreditMemo(order)) return isWhole(order) ? [] : null;
  return (
    settled(extras?.creditmemos)?.map((memo) => ({
      id: memo.id('entity_id'),
      amount: centsAt(memo, 'grand_total'),
      tax_total: centsAt(memo, 'tax_amount'),
      reason: reasonOf(memo),
      created_at: memo.time('created_at'),
      lines: refundedLines(memo, lines),
    })) ?? null
  );
}

export const trackingOf = (shipment: Fields): TrackingDto[] =>
  shipment.list('tracks').flatMap((track) => {
    const number = track.text('track_number');
    return number ? { number, carrier: track.text('title') ?? track.text('carrier_code'), url: null } : [];
  });

/** A bundle that is shipped as one item has no rows for its parts. */
const shipsParts: CountsParts = (rows) => rows.some((row) => countOf(row) > 0);

export function shipments({ fields: order, extras }: Entity, lines: Line[]): ShipmentDto[] | null {
  if (!hasShipped(order)) return isWhole(order) ? [] : null;
  return (
    extras?.shipments?.list().map((shipment) => ({
      id: shipment.id('entity_id'),
      created_at: shipment.time('created_at'),
      tracking: trackingOf(shipment),
      lines: entriesIn(shipment, lines, shipsParts).map(({ reference }) => reference),
    })) ?? null
  );
}
