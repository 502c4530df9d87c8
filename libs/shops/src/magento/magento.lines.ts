import { groupBy, type OrderLineDtoV2 } from '#contracts';
import type { Fields } from '../reading/fields.js';
import { absolute, minus, per, percent, sum, times, ZERO } from '../reading/money.js';

/** A configurable product or a bundle comes as a parent row and child rows, which make one line. */
export interface Line {
  item: Fields;
  parts: Fields[];
}

/** The most by which rounding moves a unit price. */
const HALF_CENT = 0.005;

export function linesIn(order: Fields): Line[] {
  const children = groupBy(order.list('items'), (item) => item.optionalId('parent_item_id'));
  return (children.get(null) ?? []).map((item) => ({ item, parts: children.get(item.id('item_id')) ?? [] }));
}

export const isBundle = ({ item }: Line): boolean => item.word('product_type') === 'bundle';

/** Where discounts apply to gross prices, the "compensation" is the tax inside the discount. */
export const netDiscount = (from: Fields): string =>
  minus(absolute(from.money('discount_amount')), from.money('discount_tax_compensation_amount'));

/** A bundle with dynamic prices has some amounts on its parts only. */
function amountOf({ item, parts }: Line, read: (row: Fields) => string): string {
  const own = read(item);
  return own === ZERO ? sum(parts.map(read)) : own;
}

const fixedTax = (item: Fields): string => item.money('weee_tax_applied_row_amount');

export const fixedProductTax = (lines: Line[]): string => sum(lines.map((line) => amountOf(line, fixedTax)));

export const quantityOf = (item: Fields): number => item.number('qty_ordered') ?? item.missing('qty_ordered');

/** A few cents off where prices are entered gross, because `price` is then rounded. */
const byUnitPrice = (item: Fields): string => times(item.money('price'), quantityOf(item));

/** The ways to read a row's net amount before discounts. Nothing in an order says which of them applies. */
const READINGS: ((item: Fields) => string)[] = [
  // The REST API takes the discount off `row_total`.
  (item) => sum([item.money('row_total'), absolute(item.money('discount_amount'))]),
  // A stored row, as Mage-OS sends it, still has it.
  (item) => item.money('row_total'),
  // The API's `row_total` stops at zero, and in 2.4.8 it is that of one unit. Its gross twin has neither fault.
  (item) =>
    minus(sum([item.money('row_total_incl_tax'), netDiscount(item)]), sum([item.money('tax_amount'), fixedTax(item)])),
];

/** The reading that is nearest to the unit price, if only rounding lies between them. */
function likeliestAmount(item: Fields): string {
  if (!item.has('price')) return item.money('row_total');
  const rough = byUnitPrice(item);
  const distance = (amount: string) => Math.abs(Number(minus(amount, rough)));
  const [nearest] = READINGS.map((read) => read(item)).sort((one, other) => distance(one) - distance(other));
  return distance(nearest!) <= (quantityOf(item) + 1) * HALF_CENT ? nearest! : rough;
}

/** The lines' amounts before discounts, by the reading that adds up to the shop's subtotal. */
function amountsOf(lines: Line[], subtotal: string | null): string[] {
  for (const read of READINGS) {
    const amounts = lines.map(({ item }) => read(item));
    if (sum(amounts) === subtotal) return amounts;
  }
  return lines.map(({ item }) => likeliestAmount(item));
}

/** Cartwire's module adds the options in words. Magento itself gives ids, and the text that a buyer has typed. */
function optionsOf(item: Fields): OrderLineDtoV2['options'] {
  const read = (options: Fields[], name: string, value: string) =>
    options.map((option) => ({ name: option.text(name) ?? '', value: option.text(value) }));
  const worded = item.at('extension_attributes').list('cartwire_options');
  if (worded.length > 0) return read(worded, 'name', 'value');
  const chosen = item.at('product_option').at('extension_attributes');
  const options = [...chosen.list('configurable_item_options'), ...chosen.list('custom_options')];
  // A configurable product always has options, so this object does not carry them.
  if (options.length === 0 && item.word('product_type') === 'configurable') return null;
  return read(options, 'option_id', 'option_value');
}

const partOf = (part: Fields) => ({
  product_id: part.optionalId('product_id'),
  sku: part.text('sku'),
  name: part.text('name'),
  quantity: quantityOf(part),
});

export function lineDtos(lines: Line[], subtotal: string | null): OrderLineDtoV2[] {
  const amounts = amountsOf(lines, subtotal);
  return lines.map((line, at) => {
    const { item, parts } = line;
    const discount = amountOf(line, netDiscount);
    return {
      id: item.id('item_id'),
      product_id: item.optionalId('product_id'),
      variant_id: item.word('product_type') === 'configurable' ? (parts[0]?.optionalId('product_id') ?? null) : null,
      sku: item.text('sku'),
      name: item.text('name'),
      quantity: quantityOf(item),
      unit_price: item.optionalMoney('price') ?? per(amounts[at]!, quantityOf(item)),
      discount_total: [item, ...parts].some((row) => row.has('discount_amount')) ? discount : null,
      tax_total: item.optionalMoney('tax_amount'),
      tax_rate: percent(item.optionalMoney('tax_percent')),
      total: minus(amounts[at]!, discount),
      options: optionsOf(item),
      parts: isBundle(line) ? parts.map(partOf) : [],
    };
  });
}
