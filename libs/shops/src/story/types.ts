import type { EntityKind, SyncedKind } from '../adapter.js';

export const CREATION_TYPES: Record<SyncedKind, string> = {
  order: 'order.placed',
  product: 'product.created',
  customer: 'customer.created',
};

export const UPDATE_TYPES: Record<EntityKind, string> = {
  order: 'order.updated',
  product: 'product.updated',
  customer: 'customer.updated',
  inventory: 'inventory.updated',
  listing: 'listing.status_changed',
};

/** The types that carry a DTO. */
export const ENTITY_TYPES = [
  ...Object.values(CREATION_TYPES),
  ...Object.values(UPDATE_TYPES),
  ...['paid', 'shipped', 'refunded', 'cancelled'].map((milestoneType) => `order.${milestoneType}`),
];

export const isSyncedKind = (kind: string): kind is SyncedKind => Object.hasOwn(CREATION_TYPES, kind);
