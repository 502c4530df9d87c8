import type { OrderLineDto } from '#contracts';
import { carries, type Fields } from '../reading/fields.js';
import { minus, sum, times, ZERO } from '../reading/money.js';
import { shopMoney, sumOf } from './shopify.values.js';

/** Duties that are included are part of the lines' prices already. */
const feesOf = (from: Fields): string =>
  sum([
    from.flag('duties_included') ? null : shopMoney(from, 'original_total_duties_set'),
    shopMoney(from, 'original_total_additional_fees_set'),
  ]);

/**
 * A tip may or may not be among the lines, and a discount on shipping may or may not be in `total_discounts`.
 * Each is counted apart only where the order's total proves, to the cent, that it was left out.
 */
function leftOut(from: Fields, remainder: () => string): { tip: string; discount: string } {
  const none = { tip: ZERO, discount: ZERO };
  const tip = from.money('total_tip_received');
  const discount = sum(from.list('shipping_lines').map((rate) => sumOf(rate, 'discount_allocations', 'amount')));
  if (tip === ZERO && discount === ZERO) return none;
  const choices = [none, { ...none, tip }, { ...none, discount }, { tip, discount }];
  return choices.find((choice) => minus(choice.tip, choice.discount) === remainder()) ?? none;
}

/** An order's totals before its edits. */
export function totalsOf(from: Fields, lines: OrderLineDto[]) {
  const subtotal =
    lines.length > 0
      ? sum(lines.map(({ unit_price, quantity }) => times(unit_price, quantity)))
      : from.optionalMoney('total_line_items_price');
  const shipping_total =
    shopMoney(from, 'total_shipping_price_set') ??
    (carries(from, 'shipping_lines') ? sumOf(from, 'shipping_lines', 'price') : null);
  const discounts = from.optionalMoney('total_discounts');
  const tax_total = from.optionalMoney('total_tax');
  const fees = feesOf(from);
  const price = from.requiredMoney('total_price');
  const { tip, discount } = leftOut(from, () =>
    minus(
      sum([price, discounts]),
      sum([subtotal, shipping_total, fees, from.flag('taxes_included') ? null : tax_total]),
    ),
  );
  // Shopify rounds the cash payment and leaves the order's price alone. The DTO's total is what is to be paid.
  const rounding_total = shopMoney(from, 'total_cash_rounding_payment_adjustment_set');
  return {
    subtotal,
    discount_total: discounts && sum([discounts, discount]),
    shipping_total,
    fee_total: sum([fees, tip]),
    tax_total,
    rounding_total,
    total: sum([price, rounding_total]),
  };
}
