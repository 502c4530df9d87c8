import { z } from 'zod';
import { DTOS, referenceDto, type DtoKind } from '../dto/index.js';
import { kindOf } from '../topics.js';
import type { CatalogueEntry } from './definition.js';
import { NOTICE_DATA } from './notices.js';

const SHOP_TYPES: Record<`${DtoKind}.${string}`, string> = {
  'order.placed': 'An order was placed.',
  'order.updated': 'An order changed.',
  'order.paid': 'An order was paid.',
  'order.shipped': 'An order was shipped.',
  'order.refunded': 'An order was refunded.',
  'order.cancelled': 'An order was cancelled.',
  'order.deleted': 'An order was deleted.',
  'product.created': 'A product was created.',
  'product.updated': 'A product changed.',
  'product.deleted': 'A product was deleted.',
  'customer.created': 'A customer was created.',
  'customer.updated': 'A customer changed.',
  'customer.deleted': 'A customer was deleted.',
  'inventory.updated': 'The stock of a product changed.',
  'listing.status_changed': 'A listing on a sales channel changed its status.',
};

const shopData = (type: string): z.ZodType =>
  z.object({ object: type.endsWith('.deleted') ? referenceDto : DTOS[kindOf(type) as DtoKind] });

const entryOf = (type: string, description: string, data: z.ZodType): CatalogueEntry => ({
  type,
  schema_version: 1,
  description,
  schema: z.toJSONSchema(data, { io: 'input' }),
  built_in: true,
  created_at: null,
});

let entries: CatalogueEntry[] | undefined;

export const builtInEntries = (): CatalogueEntry[] =>
  (entries ??= [
    ...Object.entries(SHOP_TYPES).map(([type, description]) => entryOf(type, description, shopData(type))),
    ...Object.entries(NOTICE_DATA).map(([type, data]) => entryOf(type, data.description!, data)),
  ]);
