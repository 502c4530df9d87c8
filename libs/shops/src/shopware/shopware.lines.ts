import { groupBy, type OrderLineDtoV2 } from '#contracts';
import type { Fields } from '../reading/fields.js';
import { absolute, apportion, minus, percent, sum, ZERO } from '../reading/money.js';
import { isLoaded, oldestFirst } from './shopware.values.js';

interface Item {
  fields: Fields;
  /** Its own identifier and those of its containers. A promotion may name any of them. */
  identifiers: (string | null)[];
  /** Zero where its container has the price. */
  total: string;
  /** Undefined where the object does not carry them, as in a business event. */
  taxes?: { rate: string | null; amount: string }[];
}

/** Line items by the id of their parent. */
type Children = Map<string | null, Fields[]>;

const priceOf = (item: Fields, key: 'unitPrice' | 'totalPrice') =>
  item.optionalMoney(key) ?? item.at('price').requiredMoney(key);

/** Promotions and credits are items with a negative price. A promotion on shipping leaves one without a price. */
const isDiscount = ({ fields, total }: Item) =>
  total.startsWith('-') || (total === ZERO && fields.word('type') === 'promotion');

/** An order's lines, each with its share of the order's discounts and of their tax. */
export function linesOf(order: Fields): { lines: OrderLineDtoV2[]; subtotal: string; discount: string } {
  const position = (item: Fields) => item.number('position') ?? 0;
  const all = oldestFirst(order.list('lineItems')).sort((one, other) => position(one) - position(other));
  const children = groupBy(all, (item) => item.optionalId('parentId'));
  const items = itemsIn(children, null, []);
  const goods = items.filter((item) => !isDiscount(item));
  const discounts = items.filter(isDiscount);
  const decimals = order.at('itemRounding').number('decimals') ?? 2;
  const shares = discounts.map((discount) => sharesOf(discount, goods, decimals));
  const lines = goods.map((item, place) => {
    const discount = sum(shares.map(({ amounts }) => amounts[place]!));
    return line(item, discount, sum(shares.map(({ taxes }) => taxes[place]!)), children);
  });
  const totalOf = (some: Item[]) => sum(some.map(({ total }) => total));
  return { lines, subtotal: totalOf(goods), discount: absolute(totalOf(discounts)) };
}

/** The items below a parent, with every container opened, so that each product and each amount shows once. */
function itemsIn(children: Children, parentId: string | null, above: Item['identifiers']): Item[] {
  return (children.get(parentId) ?? []).flatMap((fields) => {
    const identifiers = [...above, fields.text('identifier')];
    const item = { fields, identifiers, total: priceOf(fields, 'totalPrice'), taxes: taxesOf(fields) };
    const contents = fields.word('type') === 'product' ? [] : itemsIn(children, fields.id(), identifiers);
    if (contents.length === 0) return [item];
    if (sum(contents.map(({ total }) => total)) === item.total) return contents;
    const included = contents.filter((content) => !isDiscount(content));
    return [item, ...included.map((content) => ({ ...content, total: ZERO, taxes: content.taxes && [] }))];
  });
}

function taxesOf(item: Fields): Item['taxes'] {
  if (!isLoaded(item.at('price'), 'calculatedTaxes')) return undefined;
  const taxes = item.at('price').list('calculatedTaxes');
  return taxes.map((tax) => ({ rate: percent(tax.optionalMoney('taxRate')), amount: tax.money('tax') }));
}

/** What each of the goods gets of a discount and of its tax, as positive amounts that add up to the shop's own. */
function sharesOf(discount: Item, goods: Item[], decimals: number): { amounts: string[]; taxes: string[] } {
  const weights = weightsOf(discount, goods);
  const byRate = (discount.taxes ?? []).map(({ rate, amount }) => {
    const atRate = goods.map(({ taxes }, place) => (taxes?.some((tax) => tax.rate === rate) ? weights[place]! : 0));
    return apportion(absolute(amount), atRate.some(Boolean) ? atRate : weights, decimals);
  });
  return {
    amounts: apportion(absolute(discount.total), weights, decimals),
    taxes: goods.map((_, place) => sum(byRate.map((shares) => shares[place]!))),
  };
}

/** A promotion lists what it takes off each item, unrounded. Any other discount goes by the items' prices. */
function weightsOf(discount: Item, goods: Item[]): number[] {
  const prices = goods.map(({ total }) => Number(total));
  const weights = goods.map(() => 0);
  for (const entry of discount.fields.at('payload').list('composition')) {
    const named = goods.map(({ identifiers }, place) => (identifiers.includes(entry.text('id')) ? prices[place]! : 0));
    const whole = named.reduce((total, price) => total + price, 0);
    const amount = Math.abs(entry.number('discount') ?? 0);
    if (whole > 0) for (const [place, price] of named.entries()) weights[place]! += (amount * price) / whole;
  }
  return weights.some(Boolean) ? weights : prices;
}

function line(
  { fields: item, total, taxes }: Item,
  discount: string,
  discountTax: string,
  children: Children,
): OrderLineDtoV2 {
  // Deleting a product clears `productId`, and leaves `referencedId`.
  const id = item.optionalId('productId') ?? (item.word('type') === 'product' ? item.optionalId('referencedId') : null);
  const parent = item.at('payload').optionalId('parentId');
  const rules = item.at('priceDefinition').list('taxRules');
  const rates = taxes?.map(({ rate }) => rate) ?? rules.map((rule) => percent(rule.optionalMoney('taxRate')));
  return {
    id: item.id(),
    product_id: parent ?? id,
    variant_id: parent && id,
    sku: item.at('payload').text('productNumber'),
    name: item.text('label'),
    quantity: item.number('quantity') ?? item.missing('quantity'),
    unit_price: total === ZERO ? ZERO : priceOf(item, 'unitPrice'),
    discount_total: discount,
    tax_total: taxes ? minus(sum(taxes.map(({ amount }) => amount)), discountTax) : null,
    tax_rate: rates.length === 1 ? rates[0]! : null,
    total: minus(total, discount),
    options: item
      .at('payload')
      .list('options')
      .flatMap((option) => {
        const name = option.text('group');
        return name ? { name, value: option.text('option') } : [];
      }),
    // A container's items are lines of their own.
    parts: isProduct(item) ? (children.get(item.id()) ?? []).filter(isProduct).map(part) : [],
  };
}

const isProduct = (item: Fields) => item.word('type') === 'product';

const part = (item: Fields) => ({
  product_id: item.optionalId('productId') ?? item.optionalId('referencedId'),
  sku: item.at('payload').text('productNumber'),
  name: item.text('label'),
  quantity: item.number('quantity') ?? item.missing('quantity'),
});
