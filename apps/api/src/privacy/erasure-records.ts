// What audit is told to erase and to remember. No record names a person.
import { addressedKeyOf, contentKeyOf, erasedDigest, EVERY_STORE, linksOf, mentionKeyOf } from '#contracts';
import type { ErasureRecord, ErasureWork } from '#contracts';
import type { Keying } from '#database';
import type { EventKey } from './erasure.repository.js';
import { Identity, type Clue } from './identity.js';
import { PlacedKeys, type Place } from './placed-keys.js';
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
export function keysOfIdentity(work: ErasureWork, clues: readonly Clue[]): PlacedKey[] {
  const identity = new Identity(work, clues);
  const { email, entities, otherEmails } = identity;
  return [
    ...entities.list().filter(({ key }) => !key.startsWith('alias/')),
    ...otherEmails
      .list()
      .flatMap((one) => (identity.hasEmail(one, one.key) ? { ...one, key: `guest/${one.key}` } : [])),
    ...(email ? (work.storeIds ?? [EVERY_STORE]).map((store) => ({ store, key: `email/${email}` })) : []),
    ...keysOfAddressed(identity, clues),
  ];
}

/** The addresses of their orders and accounts that only a source has told of. A publisher may use those ids for others. */
function keysOfAddressed(identity: Identity, clues: readonly Clue[]): PlacedKey[] {
  const published = new PlacedKeys();
  const keysIn = ({ keys, customerId }: Clue) => (customerId ? [...keys, `customer/${customerId}`] : keys);
  for (const clue of clues)
    if (!clue.source) for (const key of [...keysIn(clue), ...clue.named]) published.add(clue, key);
  return clues.flatMap((clue) => {
    const { store, source, subject, emails } = clue;
    if (!source || !subject || emails.length === 0) return [];
    return keysIn(clue)
      .filter((key) => identity.entities.has(clue, key) && !published.has(clue, key))
      .flatMap((key) => [undefined, ...emails].map((email) => ({ store, key: addressedKeyOf(key, email) })));
  });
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
