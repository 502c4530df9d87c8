// Takes erased data out of an event that brings it back.
import { builtInEntries } from './catalogue/index.js';
import type { EnvelopeHead } from './envelope.js';
import { ERASED_MEMBER } from './erasure.js';
import { blanked, erasedIn, isDeletion, mentionIn, type ErasedAt, type Incoming } from './returning.js';

export interface EventContent {
  head: EnvelopeHead;
  /** JSON text, as it will reach receivers. */
  data: string;
  /** The event's own id where it names no entity. */
  entityId: string;
}

export interface ArrivingEvent extends EventContent {
  /** In milliseconds. It travels as the record's timestamp. */
  acceptedAt: number;
  /** Set for a shop platform's event. Its key is ours, so a repeat with other `data` is no conflict. */
  sourceId?: string;
}

export interface Screened extends EventContent {
  /** Addresses became stars; or only the id is left; or that, and the event goes to no endpoint. */
  outcome: 'blanked' | 'emptied' | 'suppressed';
}

/** Such an event was checked for erased data when it was made, with the entity's whole story at hand. */
const isFromStory = ({ type, data, isOfSource }: Incoming): boolean | undefined =>
  isOfSource && (builtInEntries().has(`${type}@1`) || data.endsWith(`,"${ERASED_MEMBER}":true}`));

/** Undefined for an event that has nothing erased. */
export function screen(event: ArrivingEvent, erasedAt: ErasedAt): Screened | undefined {
  const { head, data, entityId, acceptedAt, sourceId } = event;
  const { id, type, created_at } = head;
  const isOfSource = sourceId !== undefined;
  // An event that its publisher has not dated has the time of its acceptance.
  const datedAt = isOfSource || Date.parse(created_at) === acceptedAt ? undefined : created_at;
  const incoming: Incoming = { type, entityId: entityId === id ? undefined : entityId, data, datedAt, isOfSource };

  const returned = isFromStory(incoming) ? mentionIn(incoming, erasedAt) : erasedIn(incoming, erasedAt);
  if (!returned) return undefined;
  if (returned === 'mention') return { head, entityId, data: blanked(data, erasedAt), outcome: 'blanked' };
  const keptId = entityId.includes('@') ? undefined : incoming.entityId;
  return {
    head: { ...head, platform: undefined, schema_version: 1 },
    entityId: keptId ?? id,
    data: JSON.stringify({ object: keptId && { id: keptId }, [ERASED_MEMBER]: true }),
    // An erased order may still be refunded or cancelled, and receivers must hear of that.
    outcome: returned === 'person' && !isDeletion(type) ? 'suppressed' : 'emptied',
  };
}
