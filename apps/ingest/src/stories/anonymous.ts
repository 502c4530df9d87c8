import { ERASED_MEMBER, type OrderDto } from '#contracts';
import type { Observation, ShopEvent } from '#shops';

const withoutPerson = (order: OrderDto): OrderDto => ({
  ...order,
  customer: { id: order.customer.id, email: null, first_name: null, last_name: null },
  billing_address: null,
  shipping_address: null,
  lines: order.lines.map((line) => ({ ...line, options: null })),
  tracking: [],
  note: null,
  coupons: null,
  refunds: order.refunds?.map((refund) => ({ ...refund, reason: null })) ?? null,
  shipments: order.shipments?.map((shipment) => ({ ...shipment, tracking: [] })) ?? null,
  metadata: {},
});

/** An erased order without its person. It may still be refunded or cancelled, and receivers must hear of that. */
export function anonymous(seen: Observation): Observation {
  const isDto = seen.kind === 'order' && seen.form === 'whole' && !seen.platformPayload;
  const object = isDto ? withoutPerson((JSON.parse(seen.data) as { object: OrderDto }).object) : { id: seen.id };
  return { ...seen, data: JSON.stringify({ object }), platformObject: undefined };
}

/** Marks an event as one of an erased order. A deletion needs no mark, since it carries only an id. */
export const markedErased = (event: ShopEvent): ShopEvent =>
  event.type.endsWith('.deleted') ? event : { ...event, data: `${event.data.slice(0, -1)},"${ERASED_MEMBER}":true}` };
