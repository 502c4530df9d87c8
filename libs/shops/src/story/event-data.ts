import { orderInVersion1, type Dto, type InventoryDto, type ListingDto, type OrderDto } from '#contracts';
import type { EntityKind } from '../adapter.js';
import { milestoneIdOf } from './state.js';
import type { PlannedEvent } from './planned-events.js';
import { UPDATE_TYPES } from './types.js';

const objectIn = <Value>(data: string) => (JSON.parse(data) as { object: Value }).object;

/** `data` is the text of an object. `members` is JSON text too. */
export const withMembers = (data: string, members: string): string => `${data.slice(0, -1)},${members}}`;

/** Turns the `data` with an entity's DTO into that of one of its events, in a version of the event's type. */
export function dataAs(event: PlannedEvent, kind: EntityKind, data: string, version: number): string {
  const { type, previousStatus } = event;
  let text = data;
  if (kind === 'product' && type === UPDATE_TYPES.inventory)
    text = JSON.stringify({ object: inventoryIn(objectIn(data)) });
  if (kind === 'product' && type === UPDATE_TYPES.listing) text = JSON.stringify({ object: listingIn(objectIn(data)) });
  if (version === 1) return kind === 'order' ? JSON.stringify({ object: orderInVersion1(objectIn(data)) }) : text;

  if (previousStatus) text = withMembers(text, `"previous_status":${JSON.stringify(previousStatus)}`);
  if (type === 'order.refunded') return withMembers(text, `"refund":${milestoneIn(data, 'refunded', event)}`);
  return type === 'order.shipped' ? withMembers(text, `"shipment":${milestoneIn(data, 'shipped', event)}`) : text;
}

function milestoneIn(data: string, milestoneType: 'refunded' | 'shipped', { milestoneId }: PlannedEvent): string {
  const { refunds, shipments } = objectIn<OrderDto>(data);
  const listed = (milestoneType === 'refunded' ? refunds : shipments) ?? [];
  return JSON.stringify(listed.find(({ id }) => milestoneIdOf(milestoneType, id) === milestoneId) ?? null);
}

const inventoryIn = ({ id, sku, stock_quantity, in_stock, updated_at }: Dto<'product'>): InventoryDto => ({
  id,
  sku,
  location_id: null,
  quantity: stock_quantity,
  in_stock,
  updated_at,
});

const listingIn = ({ id, name, status, updated_at }: Dto<'product'>): ListingDto => ({
  id,
  name,
  status: status ?? 'inactive',
  updated_at,
});
