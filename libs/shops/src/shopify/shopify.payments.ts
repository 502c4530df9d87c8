import type { OrderLineDto, PaymentDto, RefundDto } from '#contracts';
import { carries, type Fields } from '../reading/fields.js';
import { minus, sum, ZERO } from '../reading/money.js';
import { amountIn, lineReference, shopMoney, sumOf } from './shopify.values.js';

const WAITING = ['pending', 'awaiting_response'];

/** A gateway may keep a transaction pending for days, and an authorization moves no money. */
const settled = (from: Fields, ...kinds: string[]): Fields[] =>
  from.list('transactions').filter((one) => kinds.includes(one.word('kind') ?? '') && one.word('status') === 'success');

/**
 * An order edit makes a refund that has none. Nor has one that waits for a part of its money, as when a gift card is
 * repaid at once and a card days later: told early, it would be booked with too small an amount.
 */
export function repaymentsOf(refund: Fields): Fields[] {
  const isWaiting = refund.list('transactions').some((one) => WAITING.includes(one.word('status') ?? ''));
  return isWaiting ? [] : settled(refund, 'refund').filter((one) => one.optionalMoney('amount') !== ZERO);
}

export const isInShopCurrency = (order: Fields): boolean =>
  (order.currency('presentment_currency') ?? order.currency('currency')) === order.currency('currency');

/** What a transaction moved. A webhook gives that in the customer's currency, which need not be the order's. */
function amountOf(transaction: Fields, order: Fields): string | null {
  const amount = shopMoney(transaction, 'amount_set') ?? (isInShopCurrency(order) ? transaction.money('amount') : null);
  return amount && sum([amount, transaction.optionalMoney('amount_rounding')]);
}

/** Null for a webhook, which has no transactions but its refunds'. */
export function paymentsOf(order: Fields): PaymentDto[] | null {
  if (!carries(order, 'transactions')) return null;
  const payments: PaymentDto[] = [];
  for (const transaction of settled(order, 'sale', 'capture', 'change')) {
    const amount = amountOf(transaction, order);
    if (amount === null) return null;
    const method = transaction.text('gateway');
    const created_at = transaction.time('processed_at') ?? transaction.time('created_at');
    if (transaction.word('kind') !== 'change') {
      payments.push({ transaction_id: transaction.text('payment_id'), method, amount, created_at });
      continue;
    }
    // A till notes the cash that was handed over, and then the change.
    const tendered = payments.findLast((payment) => payment.method === method);
    if (tendered) tendered.amount = minus(tendered.amount, amount);
  }
  return payments;
}

/** A webhook names the shipping that was refunded, but not the tax on it. */
function shippingTax(refunded: Fields): string | null {
  const rate = refunded.at('shipping_line');
  const tax = sumOf(rate, 'tax_lines', 'price');
  const charged = minus(rate.money('price'), sumOf(rate, 'discount_allocations', 'amount'));
  const isKnown = carries(rate, 'tax_lines') && (tax === ZERO || amountIn(refunded, 'subtotal_amount') === charged);
  return amountIn(refunded, 'tax_amount') ?? (isKnown ? tax : null);
}

/** An adjustment is what the shop keeps of the goods' value, so it is negative where the shop pays back more. */
function taxOf(refund: Fields, lines: RefundDto['lines']): string | null {
  if (!lines) return null;
  // A webhook may have refunded shipping as an adjustment too, and only that has its tax.
  const isAdjusted = refund.list('order_adjustments').some((one) => one.word('kind') === 'shipping_refund');
  const shipping = isAdjusted ? [] : refund.list('refund_shipping_lines');
  const taxes = [...lines.map(({ tax_total }) => tax_total), ...shipping.map(shippingTax)];
  return taxes.includes(null) ? null : minus(sum(taxes), sumOf(refund, 'order_adjustments', 'tax_amount'));
}

/** Those that have paid money back. */
export function refundsOf(order: Fields, orderLines: OrderLineDto[]): RefundDto[] | null {
  if (!carries(order, 'refunds')) return null;
  return order.list('refunds').flatMap((refund) => {
    const amounts = repaymentsOf(refund).map((repayment) => amountOf(repayment, order));
    if (amounts.length === 0) return [];
    const lines = carries(refund, 'refund_line_items')
      ? refund.list('refund_line_items').map((item) => ({
          ...lineReference(orderLines, item.optionalId('line_item_id'), item),
          total: amountIn(item, 'subtotal'),
          tax_total: amountIn(item, 'total_tax'),
        }))
      : null;
    return {
      id: refund.id(),
      amount: amounts.includes(null) ? null : sum(amounts),
      tax_total: taxOf(refund, lines),
      reason: refund.text('note'),
      created_at: refund.time('created_at'),
      lines,
    };
  });
}
