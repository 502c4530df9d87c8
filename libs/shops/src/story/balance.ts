import type { OrderDto } from '#contracts';
import { minus, sum, ZERO } from '../reading/money.js';

/** A shop rounds each line, the shipping, the discount and the tax by itself. */
const ROUNDING = 0.005;
const ROUNDED_TOTALS = 3;

/** Why an order's parts do not add up, or undefined if they do or some are unknown. */
export function imbalanceOf(order: OrderDto): string | undefined {
  const { id, lines, subtotal, discount_total, shipping_total, fee_total, tax_total, total } = order;
  const differ = (one: string, other: string) =>
    Math.abs(Number(minus(one, other))) > (lines.length + ROUNDED_TOTALS) * ROUNDING;
  if (subtotal === null) return undefined;

  const ofLines = [...lines.map(({ total }) => total), ...lines.map(({ discount_total }) => discount_total)];
  if (lines.length > 0 && !ofLines.includes(null) && differ(sum(ofLines), subtotal))
    return `The lines of order ${id} make ${sum(ofLines)}, but its subtotal is ${subtotal}`;

  const charges = [
    subtotal,
    shipping_total,
    fee_total,
    order.rounding_total ?? ZERO,
    ...(order.prices_include_tax ? [] : [tax_total]),
  ];
  if (order.prices_include_tax === null || discount_total === null || charges.includes(null)) return undefined;
  const parts = minus(sum(charges), discount_total);
  return differ(parts, total) ? `The parts of order ${id} make ${parts}, but its total is ${total}` : undefined;
}
