import { z } from 'zod';
import {
  DTOS,
  LINE_ADDITIONS,
  listingDto,
  ORDER_ADDITIONS,
  orderDtoV1,
  orderDtoV2,
  orderInVersion1,
  referenceDto,
  refundDto,
  shipmentDto,
  type DtoKind,
  type OrderDto,
} from '../dto/index.js';
import { kindOf } from '../topics.js';
import type { CatalogueEntry } from './definition.js';
import { NOTICE_EXAMPLES, shopExample } from './examples.js';
import { NOTICE_DATA, type NoticeType } from './notices.js';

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

function firstData(type: string): z.ZodObject {
  const kind = kindOf(type) as DtoKind;
  if (type.endsWith('.deleted')) return z.object({ object: referenceDto });
  return z.object({ object: kind === 'order' ? orderDtoV1 : DTOS[kind] });
}

function firstExample(type: string): object {
  const kind = kindOf(type) as DtoKind;
  const { object } = shopExample(type, kind);
  if (type.endsWith('.deleted')) return { object: { id: object.id } };
  return { object: kind === 'order' ? orderInVersion1(object as OrderDto) : object };
}

const previousStatus = (status: z.ZodType) => status.optional().describe('Given where the status has changed');

/** What version 2 puts beside `object`. */
function addedMembers(type: string): Record<string, z.ZodType> | undefined {
  if (type === 'listing.status_changed') return { previous_status: previousStatus(listingDto.shape.status) };
  if (kindOf(type) !== 'order' || type === 'order.deleted') return undefined;
  const members = { previous_status: previousStatus(orderDtoV1.shape.status.unwrap()) };
  const unlisted = 'Null where the order does not list it';
  if (type === 'order.refunded') return { ...members, refund: refundDto.nullable().describe(unlisted) };
  return type === 'order.shipped' ? { ...members, shipment: shipmentDto.nullable().describe(unlisted) } : members;
}

const entryOf = (type: string, description: string, data: z.ZodType, example: object): CatalogueEntry => ({
  type,
  schema_version: 1,
  description,
  schema: z.toJSONSchema(data, { io: 'input' }),
  example,
  built_in: true,
  created_at: null,
});

function secondVersionOf(type: string, description: string): CatalogueEntry | [] {
  const members = addedMembers(type);
  if (!members) return [];
  const isOrder = kindOf(type) === 'order';
  const inObject = [...Object.keys(ORDER_ADDITIONS), ...Object.keys(LINE_ADDITIONS).map((name) => `lines.${name}`)];
  const paths = [...Object.keys(members), ...(isOrder ? inObject.map((name) => `object.${name}`) : [])];
  return {
    ...entryOf(
      type,
      description,
      z.object({ object: isOrder ? orderDtoV2 : listingDto, ...members }),
      shopExample(type, kindOf(type) as DtoKind),
    ),
    schema_version: 2,
    downgrade: paths.map((path) => ({ op: 'remove', path: `data.${path}` })),
  };
}

let entries: Map<string, CatalogueEntry> | undefined;

/** By `<type>@<schema_version>`. */
export function builtInEntries(): ReadonlyMap<string, CatalogueEntry> {
  entries ??= new Map(
    [
      ...Object.entries(SHOP_TYPES).map(([type, description]) =>
        entryOf(type, description, firstData(type), firstExample(type)),
      ),
      ...Object.entries(SHOP_TYPES).flatMap(([type, description]) => secondVersionOf(type, description)),
      ...Object.entries(NOTICE_DATA).map(([type, data]) =>
        entryOf(type, data.description!, data, NOTICE_EXAMPLES[type as NoticeType]),
      ),
    ].map((entry) => [`${entry.type}@${entry.schema_version}`, entry]),
  );
  return entries;
}
