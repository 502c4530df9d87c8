// What audit is told to erase and to remember. No record names a person.
import { contentKeyOf, erasedDigest, EVERY_STORE, linksOf, mentionKeyOf } from '#contracts';
import type { ErasureRecord, ErasureWork } from '#contracts';
import type { Keying } from '#database';
import type { EventKey } from './erasure.repository.js';
import type { Identity } from './identity.js';
import type { Place } from './placed-keys.js';
import type { Finds } from './search.js';
import { asIncoming, placeOf } from './relevance.js';

export type Target = Omit<ErasureRecord, 'request_id'>;

const ofEvent = (target: Target['target'], { id, accepted_at }: EventKey): Target => ({
  target,
  id,
  stored_at: accepted_at.getTime(),
});

export const targetsIn = ({ rejected, theirs, mentions, echoes }: Finds): Target[] => [
  ...rejected.map(({ id, rejected_at }): Target => ({ target: 'rejected', id, stored_at: rejected_at.getTime() })),
  ...theirs.map((event) => ofEvent('event', event)),
  ...mentions.map((event) => ({ ...ofEvent('mention', event), spans: event.spans })),
  ...[...mentions, ...echoes].map((event) => ofEvent('exchanges', event)),
];

type PlacedKey = Place & { key: string };

/** The customer, and all that has an id and is theirs. An alias is left out, since other people's orders may have it. */
export function keysOfIdentity(identity: Identity, { storeIds }: ErasureWork): PlacedKey[] {
  const { email, entities, otherEmails } = identity;
  return [
    ...entities.list().filter(({ key }) => !key.startsWith('alias/')),
    ...otherEmails
      .list()
      .flatMap((one) => (identity.hasEmail(one, one.key) ? { ...one, key: `guest/${one.key}` } : [])),
    ...(email ? (storeIds ?? [EVERY_STORE]).map((store) => ({ store, key: `email/${email}` })) : []),
  ];
}

/** Their events that have no id to be known by, and the other people's things that mention them. */
export const keysOfFinds = ({ theirs, mentions }: Finds): PlacedKey[] => [
  ...theirs.flatMap((event) => {
    const incoming = asIncoming(event);
    const { keys } = linksOf(incoming.type, incoming.entityId, incoming.data);
    return keys.length > 0 ? [] : { ...placeOf(event), key: contentKeyOf(incoming) };
  }),
  ...mentions.map((event) => ({ ...placeOf(event), key: mentionKeyOf(asIncoming(event)) })),
];

/** What nobody may bring back. Each is remembered for its source, and for its store, whose source may be set up anew. */
export function entitiesOf(keys: PlacedKey[], keyed: Keying, erasedAt: number): Target[] {
  const targets = new Map<string, Target>();
  for (const { store, source, key } of keys)
    for (const scope of source ? [store, source] : [store]) {
      const id = keyed(erasedDigest(scope, key));
      targets.set(id, { target: 'entity', id, stored_at: erasedAt, source_id: targets.has(id) ? undefined : source });
    }
  return [...targets.values()];
}
