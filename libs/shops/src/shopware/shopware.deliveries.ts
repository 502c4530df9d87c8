import type { OrderDto, TrackingDto } from '#contracts';
import type { Entity, Milestone } from '../adapter.js';
import { byTime, partsOf, statesOf, timesIn, type Entered, type Part } from './shopware.states.js';
import { isLoaded, stateOf, translated } from './shopware.values.js';

const isReturned = (state: string | null | undefined) => state === 'returned' || state === 'returned_partially';

/** A shipping discount is a delivery of its own, which nobody ships. */
export const parcelsOf = (order: Entity): Part[] =>
  partsOf(order, 'deliveries').filter(({ fields }) => !fields.at('shippingCosts').money('totalPrice').startsWith('-'));

export function fulfillmentStatus(order: Entity): OrderDto['fulfillment_status'] {
  const states = parcelsOf(order).map(({ state }) => state);
  if (!isLoaded(order.fields, 'deliveries') || states.includes(null)) return null;
  const due = states.filter((state) => state !== 'cancelled');
  const gone = due.filter((state) => state === 'shipped' || isReturned(state));
  if (gone.length > 0 && gone.length === due.length) return 'fulfilled';
  return gone.length > 0 || due.includes('shipped_partially') ? 'partial' : 'unfulfilled';
}

/** Undefined where the object does not carry the deliveries' states. */
export function shipmentsOf(order: Entity): (Milestone & Entered & { parcel: Part })[] | undefined {
  const parcels = parcelsOf(order);
  if (!isLoaded(order.fields, 'deliveries') || !parcels.every(({ fields }) => stateOf(fields))) return undefined;
  const shipments = parcels.flatMap((parcel) => {
    const states = statesOf(order, parcel);
    if (isReturned(states[0]?.state)) states.unshift({ state: 'shipped', at: null });
    const times = [...timesIn(parcel, states, 'shipped_partially'), ...timesIn(parcel, states, 'shipped')];
    return times.map((time) => ({ parcel, ...time }));
  });
  return shipments.sort(byTime);
}

export function trackingOf({ fields: delivery }: Part): TrackingDto[] {
  const carrier = delivery.at('shippingMethod');
  const codes = delivery.at('trackingCodes');
  return Object.keys(codes.value ?? []).flatMap((place) => {
    const number = codes.text(place);
    if (!number) return [];
    const url = translated(carrier, 'trackingUrl')?.replace('%s', encodeURIComponent(number)) ?? null;
    return { number, carrier: translated(carrier, 'name'), url };
  });
}
