import type { OrderLineDto } from '#contracts';
import type { Fields } from '../reading/fields.js';
import { sum } from '../reading/money.js';

/** Of an amount that is given in the shop's currency and in the customer's, the shop's. */
export const shopMoney = (from: Fields, set: string): string | null =>
  from.has(set) ? from.at(set).at('shop_money').optionalMoney('amount') : null;

/** An amount in the shop's currency, which may be given as `<key>_set`, as `<key>`, or as both. */
export const amountIn = (from: Fields, key: string): string | null =>
  shopMoney(from, `${key}_set`) ?? from.optionalMoney(key);

export const sumOf = (from: Fields, list: string, key: string): string =>
  sum(from.list(list).map((item) => amountIn(item, key)));

/** The number at the end of a global id such as `gid://shopify/Order/12`. Webhooks and DTOs go by that number. */
export const idIn = (from: Fields, key = 'id'): string | null =>
  /\/(\d+)(\?|$)/.exec(from.text(key) ?? '')?.[1] ?? null;

/** Ids rise with time, and may not fit a double. */
export const byId = (one: string, other: string): number => one.length - other.length || one.localeCompare(other);

/** A list of names and values. A storefront can put any JSON there, which the API gives as text. */
export function attributesOf(from: Fields, key: string): { name: string; value: string | null }[] {
  const valueIn = (holder: Fields, member: string) => {
    const { value } = holder.at(member);
    return typeof value === 'string' || value === undefined || value === null
      ? holder.text(member)
      : JSON.stringify(value);
  };
  const given = from.at(key);
  if (!given.present) return [];
  if (!Array.isArray(given.value))
    return Object.keys(given.value as object).map((name) => ({ name, value: valueIn(given, name) }));
  return given.list().map((one) => ({ name: one.text('name') ?? '', value: valueIn(one, 'value') }));
}

/** Names one of an order's lines from a shipment or a refund. */
export const lineReference = (lines: OrderLineDto[], line_id: string | null, item: Fields) => ({
  line_id,
  sku: lines.find(({ id }) => id === line_id)?.sku ?? null,
  quantity: item.number('quantity'),
});
