import type { RefundDto } from '#contracts';
import type { Entity } from '../adapter.js';
import { carries, type Fields } from '../reading/fields.js';
import { minus, ZERO } from '../reading/money.js';
import { meta, plain } from './woocommerce.text.js';

/** WooCommerce writes all of a refund's figures as negative ones. */
function negated(from: Fields, key: string): string | null {
  const amount = from.optionalMoney(key);
  return amount && minus(ZERO, amount);
}

/** A quantity of 0 is money back for goods that the customer keeps. */
export const refundedLines = (refund: Fields): NonNullable<RefundDto['lines']> =>
  refund.list('line_items').map((item) => ({
    line_id: meta(item, '_refunded_item_id')?.optionalId('value') ?? null,
    sku: plain(item, 'sku'),
    quantity: Math.abs(item.number('quantity') ?? 0),
    total: negated(item, 'total'),
    tax_total: negated(item, 'total_tax'),
  }));

/** Oldest first. Only their own route has their times and lines. */
export function refunds({ fields, extras }: Entity): RefundDto[] | null {
  if (!carries(fields, 'refunds')) return null;
  const details = new Map(extras?.refunds?.list().map((refund) => [refund.id(), refund]));
  return fields
    .list('refunds')
    .map((refund) => {
      const detail = details.get(refund.id());
      return {
        id: refund.id(),
        amount: negated(refund, 'total'),
        tax_total: negated(refund, 'total_tax'),
        reason: plain(refund, 'reason'),
        created_at: detail?.time('date_created_gmt') ?? null,
        lines: detail ? refundedLines(detail) : null,
      };
    })
    .sort((one, other) => Number(one.id) - Number(other.id));
}
