import type { CustomerDto, ProductDto } from '#contracts';
import type { Entity } from '../adapter.js';
import { addressAt, translated } from './shopware.order.js';

const DEFAULT_CURRENCY = 'b7d2554b0ce847cd82f3ac9bd1c0dfca';

export function product({ fields: from }: Entity): ProductDto {
  const price = from.list('price').find((one) => one.text('currencyId') === DEFAULT_CURRENCY);
  const gross = price?.optionalMoney('gross') ?? null;
  const stock = from.number('availableStock') ?? from.number('stock');
  return {
    id: from.id(),
    parent_id: from.optionalId('parentId'),
    sku: from.text('productNumber'),
    name: translated(from, 'name'),
    description: translated(from, 'description'),
    status: from.flag('active') === false ? 'inactive' : 'active',
    price: gross,
    regular_price: price?.at('listPrice').optionalMoney('gross') ?? gross,
    barcode: from.text('ean'),
    stock_quantity: stock,
    in_stock: stock === null ? null : stock > 0,
    variants: [],
    created_at: from.time('createdAt'),
    updated_at: from.time('updatedAt') ?? from.time('createdAt'),
  };
}

export function customer({ fields: from }: Entity): CustomerDto {
  const billing = addressAt(from, 'defaultBillingAddress');
  return {
    id: from.id(),
    number: from.text('customerNumber'),
    email: from.text('email'),
    first_name: from.text('firstName'),
    last_name: from.text('lastName'),
    company: from.text('company'),
    phone: billing?.phone ?? null,
    vat_id: from.at('vatIds').text('0'),
    billing_address: billing,
    shipping_address: addressAt(from, 'defaultShippingAddress'),
    created_at: from.time('createdAt'),
    updated_at: from.time('updatedAt') ?? from.time('createdAt'),
  };
}
