import { capitalised } from '../parts/words.js';
import { MASK } from '../parts/edits.js';

const memberOf = (value: unknown, name: string): unknown => (value as Record<string, unknown> | null)?.[name];

function textOf(value: unknown, name: string): string | undefined {
  const member = memberOf(value, name);
  return typeof member === 'string' && member !== MASK ? member : undefined;
}

/** How an entity stood at an event, in the words of the DTOs. `data` is the publisher's own, and may have any shape. */
export function summaryOf(data: unknown): string {
  const object = memberOf(data, 'object');
  const [status, before] = [textOf(object, 'status'), textOf(data, 'previous_status')];
  const money = (amount: string | undefined) => amount && `${amount} ${textOf(object, 'currency') ?? ''}`.trim();
  const tracking = memberOf(memberOf(data, 'shipment') ?? object, 'tracking');
  const facts = {
    status: status && before ? `${before} → ${status}` : status,
    payment: textOf(object, 'payment_status'),
    fulfillment: textOf(object, 'fulfillment_status'),
    total: money(textOf(object, 'total')),
    refund: money(textOf(memberOf(data, 'refund'), 'amount')),
    tracking: Array.isArray(tracking) && tracking.flatMap((parcel) => textOf(parcel, 'number') ?? []).join(', '),
  };
  return Object.entries(facts)
    .flatMap(([name, value]) => (value ? `${capitalised(name)}: ${value}` : []))
    .join(' · ');
}
