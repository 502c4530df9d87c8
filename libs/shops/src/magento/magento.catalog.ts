import { Decimal } from 'decimal.js';
import { DateTime } from 'luxon';
import { DAY_MS, type ProductDto } from '#contracts';
import type { Entity } from '../adapter.js';
import type { Fields } from '../reading/fields.js';
import { isLess } from '../reading/money.js';

const ENABLED = 1;
const DYNAMIC_PRICE = 0;

const attribute = (from: Fields, code: string): Fields | undefined =>
  from.list('custom_attributes').find((given) => given.text('attribute_code') === code);

/** A product that is made of others has a quantity of 0, which says nothing. */
const hasQuantity = (product: Fields): boolean =>
  !['configurable', 'grouped', 'bundle'].includes(product.word('type_id') ?? '');

/** The same goes for its price, unless it is a bundle with a fixed one. */
const hasPrice = (product: Fields): boolean =>
  product.word('type_id') === 'bundle'
    ? attribute(product, 'price_type')?.number('value') !== DYNAMIC_PRICE
    : hasQuantity(product);

export const specialPriceOf = (product: Fields): string | null =>
  attribute(product, 'special_price')?.optionalMoney('value') ?? null;

/** A special price's dates are on the store's own clock, and its last day counts whole. */
function isOnOffer(product: Fields, zone: string): boolean {
  const clock = Date.now() + (DateTime.now().setZone(zone).offset || 0) * 60_000;
  const time = (code: string) => Date.parse(attribute(product, code)?.time('value') ?? '');
  return !(clock < time('special_from_date') || clock >= time('special_to_date') + DAY_MS);
}

/** The lower of the regular and the special price. A bundle's special price is a percentage. */
function currentPrice({ fields: from, extras }: Entity, regular: string): string {
  const special = specialPriceOf(from);
  if (special === null || !isOnOffer(from, extras?.store?.text('timezone') ?? 'UTC')) return regular;
  const offer = from.word('type_id') === 'bundle' ? Decimal.mul(regular, special).div(100).toFixed(2) : special;
  return isLess(offer, regular) ? offer : regular;
}

/** MSI gives a product whose stock is not counted as salable with 0, and only the stock item tells it from a backorder. */
export const needsStockItem = ({ fields, extras }: Entity): boolean =>
  !extras?.salable ||
  (hasQuantity(fields) && extras.salable.flag('is_salable') === true && extras.salable.number('qty') === 0);

/** MSI's salable quantity where it is known. The stock item knows only the default source, and no open orders. */
function stock(entity: Entity): Pick<ProductDto, 'stock_quantity' | 'in_stock'> {
  const { fields: from, extras } = entity;
  const item = from.at('extension_attributes').at('stock_item');
  const salable = extras?.salable;
  const isUncounted = item.flag('manage_stock') === false || (salable && !item.present);
  if (needsStockItem(entity) && isUncounted) return { stock_quantity: null, in_stock: true };
  return {
    stock_quantity: hasQuantity(from) ? (salable ?? item).number('qty') : null,
    in_stock: salable ? salable.flag('is_salable') : item.flag('is_in_stock'),
  };
}

export function product(entity: Entity): ProductDto {
  const from = entity.fields;
  const regular = hasPrice(from) ? from.optionalMoney('price') : null;
  const status = from.number('status');
  return {
    id: from.id(),
    parent_id: null,
    sku: from.text('sku'),
    name: from.text('name'),
    description: attribute(from, 'description')?.text('value') ?? null,
    status: status === null ? null : status === ENABLED ? 'active' : 'inactive',
    price: regular && currentPrice(entity, regular),
    regular_price: regular,
    barcode: null,
    ...stock(entity),
    variants: [],
    created_at: from.time('created_at'),
    updated_at: from.time('updated_at'),
  };
}
