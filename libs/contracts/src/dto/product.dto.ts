import { z } from 'zod';
import { idDto, moneyDto, textDto, timeDto } from './values.dto.js';

const stockQuantity = z.number().nullable().describe('Null where the shop does not count it');

const variantDto = z.strictObject({
  id: idDto,
  sku: textDto,
  name: textDto,
  price: moneyDto.nullable(),
  stock_quantity: stockQuantity,
  inventory_id: idDto.nullable().describe('The id that its `inventory.updated` events carry'),
});

export const productDto = z.strictObject({
  id: idDto,
  parent_id: idDto.nullable().describe('Set where the shop keeps a variant as a product of its own'),
  sku: textDto,
  name: textDto,
  description: textDto.describe('May hold HTML'),
  status: z.enum(['active', 'inactive']).nullable(),
  price: moneyDto.nullable().describe("In the shop's default currency"),
  regular_price: moneyDto.nullable().describe('The price without a special offer'),
  barcode: textDto,
  stock_quantity: stockQuantity,
  in_stock: z.boolean().nullable(),
  variants: z.array(variantDto).describe('Where the shop sends them with the product'),
  created_at: timeDto.nullable(),
  updated_at: timeDto.nullable(),
});
export type ProductDto = z.infer<typeof productDto>;

export const inventoryDto = z.strictObject({
  id: idDto.describe("The stocked item: a product's id, or a variant's `inventory_id`"),
  sku: textDto,
  location_id: idDto.nullable(),
  quantity: stockQuantity,
  in_stock: z.boolean().nullable(),
  updated_at: timeDto.nullable(),
});
export type InventoryDto = z.infer<typeof inventoryDto>;

export const listingDto = z.strictObject({
  id: idDto.describe("The product's id"),
  name: textDto,
  status: z.enum(['active', 'inactive']),
  updated_at: timeDto.nullable(),
});
export type ListingDto = z.infer<typeof listingDto>;
