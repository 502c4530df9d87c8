import type { CustomerDto, InventoryDto, ListingDto, ProductDto } from '#contracts';
import type { Entity } from '../adapter.js';
import { carries, type Fields } from '../reading/fields.js';
import { isLess } from '../reading/money.js';
import { address } from './shopify.order.js';
import { byId, idIn } from './shopify.values.js';

/** A variant whose stock is not tracked still has a quantity, which means nothing. */
const stockOf = (variant: Fields): number | null =>
  variant.at('inventory_management').value === null ? null : variant.number('inventory_quantity');

/** Today's webhooks do not say whether stock is tracked, so a quantity of 0 does not prove that it is sold out. */
function canBeSold(variant: Fields): boolean | null {
  if ((stockOf(variant) ?? Infinity) > 0 || variant.word('inventory_policy') === 'continue') return true;
  return carries(variant, 'inventory_management') ? false : null;
}

/** A webhook has the first 100 variants in full, and only the ids of the others. */
function unlistedVariants(from: Fields, listed: ProductDto['variants']): ProductDto['variants'] {
  const all = from.list('variant_gids');
  if (all.length <= listed.length) return [];
  const known = new Set(listed.map(({ id }) => id));
  return all
    .flatMap((variant) => idIn(variant, 'admin_graphql_api_id') ?? [])
    .filter((id) => !known.has(id))
    .sort(byId)
    .map((id) => ({ id, sku: null, name: null, price: null, stock_quantity: null, inventory_id: null }));
}

/** One that is `unlisted` is on sale, to those who have its link. */
const ON_SALE = ['active', 'unlisted'];

/** Imports fill `compare_at_price` with 0.00, and Shopify shows an offer only where it is the higher. */
function regularPrice(variant: Fields): string | null {
  const price = variant.optionalMoney('price');
  const former = variant.optionalMoney('compare_at_price');
  return price !== null && former !== null && isLess(price, former) ? former : price;
}

export function product({ fields: from }: Entity): ProductDto {
  const given = from.list('variants');
  const variants = given.map((variant) => ({
    id: variant.id(),
    sku: variant.text('sku'),
    name: variant.text('title'),
    price: variant.optionalMoney('price'),
    stock_quantity: stockOf(variant),
    inventory_id: variant.optionalId('inventory_item_id'),
  }));
  const [first] = given;
  const only = given.length === 1 ? first : undefined;
  const counts = variants.flatMap(({ stock_quantity }) => stock_quantity ?? []);
  const unlisted = unlistedVariants(from, variants);
  const sellable = counts.length > 0 ? given.map(canBeSold) : [null];
  const isKnown = unlisted.length === 0 && !sellable.includes(null);
  const status = from.word('status');
  return {
    id: from.id(),
    parent_id: null,
    sku: only?.text('sku') ?? null,
    name: from.text('title'),
    description: from.text('body_html'),
    status: status === null ? null : ON_SALE.includes(status) ? 'active' : 'inactive',
    price: first?.optionalMoney('price') ?? null,
    regular_price: first ? regularPrice(first) : null,
    barcode: only?.text('barcode') ?? null,
    stock_quantity: counts.length > 0 && unlisted.length === 0 ? counts.reduce((total, count) => total + count) : null,
    in_stock: sellable.includes(true) || (isKnown ? false : null),
    variants: [...variants, ...unlisted],
    created_at: from.time('created_at'),
    updated_at: from.time('updated_at'),
  };
}

export function customer({ fields: from }: Entity): CustomerDto {
  const home = address(from.at('default_address'));
  return {
    id: from.id(),
    number: null,
    email: from.text('email'),
    first_name: from.text('first_name'),
    last_name: from.text('last_name'),
    company: home?.company ?? null,
    phone: from.text('phone') ?? home?.phone ?? null,
    vat_id: null,
    billing_address: home,
    shipping_address: home,
    created_at: from.time('created_at'),
    updated_at: from.time('updated_at'),
  };
}

export function inventory({ fields: from }: Entity): InventoryDto {
  const quantity = from.number('available');
  return {
    id: from.id('inventory_item_id'),
    sku: null,
    location_id: from.optionalId('location_id'),
    quantity,
    in_stock: quantity === null ? null : quantity > 0,
    updated_at: from.time('updated_at'),
  };
}

/** Of a removed listing, Shopify sends nothing but the product's id. */
export function listing({ fields }: Entity): ListingDto {
  const from = fields.at('product_listing');
  const name = from.text('title');
  return {
    id: from.id('product_id'),
    name,
    status: name === null ? 'inactive' : 'active',
    updated_at: from.time('updated_at'),
  };
}
