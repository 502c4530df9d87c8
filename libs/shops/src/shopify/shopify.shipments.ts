import type { OrderDto, OrderLineDto, ShipmentDto } from '#contracts';
import { carries, type Fields } from '../reading/fields.js';
import { lineReference } from './shopify.values.js';

const trackingOf = (parcel: Fields): OrderDto['tracking'] =>
  parcel.list('tracking_numbers').flatMap((_, place) => {
    const number = parcel.at('tracking_numbers').text(String(place));
    const url = parcel.at('tracking_urls').text(String(place));
    return number ? { number, carrier: parcel.text('tracking_company'), url } : [];
  });

/** Fulfilments that a service has only accepted, or has failed at, are not on their way. */
export function shipmentsOf(order: Fields, lines: OrderLineDto[]): ShipmentDto[] | null {
  if (!carries(order, 'fulfillments')) return null;
  return order
    .list('fulfillments')
    .filter((parcel) => (parcel.word('status') ?? 'success') === 'success')
    .map((parcel) => ({
      id: parcel.id(),
      created_at: parcel.time('created_at'),
      tracking: trackingOf(parcel),
      lines: carries(parcel, 'line_items')
        ? parcel.list('line_items').map((item) => lineReference(lines, item.optionalId('id'), item))
        : null,
    }));
}
