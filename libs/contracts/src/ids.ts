import { hash, randomBytes, randomUUID } from 'node:crypto';

const EVENT_DIGITS = 24;
const DELIVERY_ID = /^dlv_([0-9a-f]{24})([0-9a-f]{16})$/;

export const newId = (prefix: 'ep' | 'key' | 'src' | 'job'): string => `${prefix}_${randomBytes(8).toString('hex')}`;

/** Neither a store id nor a type can hold a line break, so different triples never read alike. */
export const eventIdFor = (storeId: string, type: string, key: string = randomUUID()): string =>
  `evt_${hash('sha256', `${storeId}\n${type}\n${key}`).slice(0, EVENT_DIGITS)}`;

/** A delivery's id spells out its event and endpoint, so the log needs no index to find it. */
export const deliveryIdFor = (eventId: string, endpointId: string): string =>
  `dlv_${eventId.slice('evt_'.length)}${endpointId.slice('ep_'.length)}`;

export function parseDeliveryId(id: string): { eventId: string; endpointId: string } | undefined {
  const [, event, endpoint] = DELIVERY_ID.exec(id) ?? [];
  return event && endpoint ? { eventId: `evt_${event}`, endpointId: `ep_${endpoint}` } : undefined;
}

/** API keys are random and long, so one round of SHA-256 is all that storing them needs. */
export const hashToken = (token: string): string => hash('sha256', token);
