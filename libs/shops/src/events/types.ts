import { kindOf, OWN_TYPE_PREFIX, type DtoKind, type OrderDto } from '#contracts';
import { MessageFault } from '../faults.js';

export const CREATION_TYPES = { order: 'order.placed', product: 'product.created', customer: 'customer.created' };

/** The types that platforms' topics are mapped to, deletions aside. Each carries the DTO of its kind. */
export const ENTITY_TYPES = [
  ...Object.values(CREATION_TYPES),
  ...['updated', 'paid', 'shipped', 'refunded', 'cancelled'].map((verb) => `order.${verb}`),
  'product.updated',
  'customer.updated',
  'inventory.updated',
  'listing.status_changed',
];

export const dtoKindOf = (type: string): DtoKind | undefined =>
  ENTITY_TYPES.includes(type) ? (kindOf(type) as DtoKind) : undefined;

export const isDeletion = (type: string): boolean => /^(order|product|customer)\.deleted$/.test(type);

/** An unknown topic as an event type: `carts/create` flows as `carts.create`. */
export function ownName(topic: string): string {
  const type = topic
    .toLowerCase()
    .replaceAll('/', '.')
    .replace(/[^\w.:-]/g, '_');
  if (!/^[a-z0-9].{0,199}$/.test(type) || type.startsWith(OWN_TYPE_PREFIX))
    throw new MessageFault('invalid_topic', `The topic "${topic.slice(0, 200)}" cannot be the type of an event`);
  return type;
}

/** The key of what happens to an entity only once, shared by a webhook and a sync that both notice it. */
export const onceKey = (entityId: string): string => `once/${entityId}`;

/** The steps that an order's state shows it to have passed. */
export function milestonesOf(order: OrderDto): { type: string; key: string }[] {
  const key = onceKey(order.id);
  const refunded = order.payment_status === 'refunded' || order.payment_status === 'partially_refunded';
  return [
    order.payment_status === 'paid' && { type: 'order.paid', key },
    order.fulfillment_status === 'fulfilled' && { type: 'order.shipped', key },
    refunded && { type: 'order.refunded', key: `${key}/${order.refunded_total}` },
    order.status === 'cancelled' && { type: 'order.cancelled', key },
  ].filter((milestone) => milestone !== false);
}
