import type { z } from 'zod';
import { customerDto } from './customer.dto.js';
import { orderDto } from './order.dto.js';
import { inventoryDto, listingDto, productDto } from './product.dto.js';

export * from './customer.dto.js';
export * from './order-v1.dto.js';
export * from './order.dto.js';
export * from './product.dto.js';
export * from './values.dto.js';

/** What a source's events carry as `data.object`, by the first part of their type. */
export const DTOS = {
  order: orderDto,
  product: productDto,
  customer: customerDto,
  inventory: inventoryDto,
  listing: listingDto,
};
export type DtoKind = keyof typeof DTOS;
export type Dto<Kind extends DtoKind = DtoKind> = z.infer<(typeof DTOS)[Kind]>;
