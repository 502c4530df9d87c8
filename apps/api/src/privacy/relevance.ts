// Judges what is stored, by what is known of one customer.
import { ERASURE_REQUEST_TYPE, isBareDeletion, linksOf, messagesOf, readEnvelope } from '#contracts';
import type { Incoming, Links } from '#contracts';
import type { LoggedEvent, StoredInput } from './erasure.repository.js';
import type { Identity, Relevance } from './identity.js';
import type { Place } from './placed-keys.js';

export const placeOf = ({ store_id, source_id }: Pick<LoggedEvent, 'store_id' | 'source_id'>): Place => ({
  store: store_id,
  source: source_id ?? undefined,
});

export const dataOf = ({ body }: LoggedEvent): string => readEnvelope(body).data.toString();

export const asIncoming = (event: LoggedEvent): Incoming => ({
  type: event.type,
  entityId: event.entity_id === event.id ? undefined : event.entity_id,
  data: dataOf(event),
});

/** Undefined for an event that cannot have anything to do with them. */
export function linksIn(identity: Identity, event: LoggedEvent): Links | undefined {
  const { type, entityId, data } = asIncoming(event);
  return identity.mayBeIn(data) || identity.mayBeIn(event.entity_id) ? linksOf(type, entityId, data) : undefined;
}

export function judgeEvent(identity: Identity, event: LoggedEvent): Relevance {
  const links = event.erased_at ? undefined : linksIn(identity, event);
  if (!links) return 'unrelated';
  const [place, data] = [placeOf(event), dataOf(event)];
  // These must still reach receivers, who erase their own copies by them. Only a request that 0.1.0 stored has an address.
  if (event.type === ERASURE_REQUEST_TYPE) return identity.mentionsAt(place).areIn(data) ? 'theirs' : 'unrelated';
  if (isBareDeletion(asIncoming(event))) return 'unrelated';
  return identity.judge(place, links, data);
}

/** An answer, or an object that was loaded later, can name them although the event does not. */
export const isEchoed = (identity: Identity, event: LoggedEvent): boolean =>
  event.exchanged.some((text) => {
    if (!identity.mayBeIn(text)) return false;
    const place = placeOf(event);
    const isAccount = (key: string) => key.startsWith('customer/') && identity.entities.has(place, key);
    return identity.mentionsAt(place).areIn(text) || linksOf('', undefined, text).named.some(isAccount);
  });

export function isRejectedOf(identity: Identity, input: StoredInput): boolean {
  const value = input.value.toString();
  if (!identity.mayBeIn(value)) return false;
  // A record of an unknown store can be resubmitted to any.
  if (!input.is_placed && identity.mentionsAt(null).areIn(value)) return true;
  return messagesOf(input, value).some(({ type, storeId, entityId, text }) => {
    const place = placeOf({ store_id: storeId, source_id: input.source_id });
    return identity.judge(place, linksOf(type, entityId, text), text) !== 'unrelated';
  });
}
