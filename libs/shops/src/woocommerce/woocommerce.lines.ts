import type { OrderLineDtoV2 } from '#contracts';
import { carries, type Fields } from '../reading/fields.js';
import { minus, per, percent, sum, times } from '../reading/money.js';
import { plain } from './woocommerce.text.js';

/** All of a line's taxes as one rate on its net amount. A compound tax is also levied on the taxes before it. */
function taxRate(item: Fields, taxLines: Fields[]): string | null {
  const applied = item
    .list('taxes')
    .filter((tax) => tax.text('total') !== null)
    .map((tax) => taxLines.find((rate) => rate.text('rate_id') === tax.text('id')));
  if (applied.length === 0 || applied.some((tax) => !tax?.optionalMoney('rate_percent'))) return null;
  const rates = (compound: boolean) =>
    applied.filter((tax) => Boolean(tax!.flag('compound')) === compound).map((tax) => tax!.money('rate_percent'));
  return percent(
    rates(true).reduce((before, rate) => sum([before, rate, times(before, Number(rate) / 100)]), sum(rates(false))),
  );
}

/** What the shop prints under a line. It hides keys that start with an underscore, and values that are no text. */
function options(item: Fields): OrderLineDtoV2['options'] {
  if (!carries(item, 'meta_data')) return null;
  const isText = (entry: Fields, key: string) => ['string', 'number'].includes(typeof entry.at(key).value);
  const shown = (entry: Fields, key: string) =>
    (isText(entry, `display_${key}`) && plain(entry, `display_${key}`)) || plain(entry, key);
  return item
    .list('meta_data')
    .filter((entry) => /^[^_]/.test(entry.text('key') ?? '') && isText(entry, 'value') && entry.text('value'))
    .map((entry) => ({ name: shown(entry, 'key')!, value: shown(entry, 'value') }));
}

export function line(item: Fields, taxLines: Fields[]): OrderLineDtoV2 {
  const quantity = item.number('quantity') ?? item.missing('quantity');
  const total = item.requiredMoney('total');
  const subtotal = item.optionalMoney('subtotal');
  return {
    id: item.id(),
    product_id: item.optionalId('product_id'),
    variant_id: item.optionalId('variation_id'),
    sku: plain(item, 'sku'),
    name: plain(item, 'name'),
    quantity,
    unit_price: per(subtotal ?? total, quantity),
    discount_total: subtotal === null ? null : minus(subtotal, total),
    tax_total: item.optionalMoney('total_tax'),
    tax_rate: taxRate(item, taxLines),
    total,
    options: options(item),
    // Each product of a group is a line of its own.
    parts: [],
  };
}
