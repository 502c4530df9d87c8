// Narrows the log down to what may have something of a customer, a page at a time. Whoever gets a page must judge it.
import { idOfKey, isCustomerKey } from '#contracts';
import { hashesOfAddresses, hashesOfId, type Queryable } from '#database';
import { headOfLog } from '../storage/log.js';
import type { SearchIndex, LogSlice } from '../storage/search-index.service.js';
import * as log from './erasure.repository.js';
import type { Identity } from './identity.js';

export interface Log {
  database: Queryable;
  index: SearchIndex;
}

export interface ExchangePosition {
  id: string;
  accepted_at: string;
}

/** A search reads its candidates this often, about: to learn, to find nothing new, and to judge. */
const PASSES = 3;
const EXCHANGES = { checked: 2000, read: 50 };
/** The escapes of HTML, JSON and URLs that may stand for a letter or a digit. `40` is the `@`. */
const ESCAPED_LETTERS = '&#|(u00|%)([3567]|4[^0])';

/** About how many events a search reads besides the customer's own: those that are not indexed yet. */
export const eventsToRead = async ({ database, index }: Log): Promise<number> =>
  PASSES * Math.max(0, (await headOfLog(database)) - (await index.indexedUpTo()));

/** The next events that have one of their ids or addresses, or are not indexed. `last` is where the next page begins. */
export async function candidatesAfter(
  { database, index }: Log,
  storeIds: string[] | null,
  { ids, emails }: Identity,
  { after, until, limit }: { after: number; until: number; limit: number },
): Promise<{ events: log.LoggedEvent[]; last: number }> {
  const anyOf = [...ids.flatMap(hashesOfId), ...emails.flatMap(hashesOfAddresses)];
  const seqs: number[] = [];
  let unindexed: LogSlice | undefined;
  for await (const slice of index.slices({ anyOf, storeIds }, { first: after + 1, last: until }, 'asc')) {
    if (slice.seqs) seqs.push(...slice.seqs);
    else unindexed = slice;
    if (seqs.length >= limit) break;
  }
  const last = seqs[limit - 1] ?? (unindexed ? unindexed.first - 1 : until);
  const next = seqs.length > 0 ? { first: after + 1, last, seqs: seqs.slice(0, limit) } : unindexed;
  return next ? log.eventsIn(database, storeIds, next, limit) : { events: [], last: until };
}

/** Plain letters and digits are the part of an address or an id that an answer is the least likely to spell otherwise. */
const longestPlainPart = (text: string): string =>
  text.split(/[^a-z0-9]/i).reduce((longest, part) => (part.length > longest.length ? part : longest));

/** The next events whose exchanges may name them, with those. `next` is null at the end. */
export async function exchangesAfter(
  { database }: Log,
  storeIds: string[] | null,
  { entities, emails }: Identity,
  after: ExchangePosition | null,
): Promise<{ events: log.LoggedEvent[]; next: ExchangePosition | null }> {
  const accounts = entities.list().flatMap(({ key }) => (isCustomerKey(key) ? idOfKey(key) : []));
  const parts = [...accounts, ...emails.map((email) => email.split('@')[0]!)].map(longestPlainPart);
  if (parts.length === 0) return { events: [], next: null };
  const page = { pattern: [...parts, ESCAPED_LETTERS].join('|'), limit: EXCHANGES.checked };
  const checked = await log.personalExchangesAfter(database, storeIds, after, page);
  const isFull = checked.reduce((sum, { deliveries }) => sum + deliveries, 0) === page.limit;
  // The last event of a full page may have further deliveries.
  const found = checked.filter((event) => event.matches || (isFull && event === checked.at(-1)));
  const read = found.slice(0, EXCHANGES.read);
  const last = isFull || read.length < found.length ? read.at(-1) : undefined;
  return {
    events: read.length > 0 ? await log.withExchanges(database, read) : [],
    next: last ? { id: last.id, accepted_at: last.accepted_at.toISOString() } : null,
  };
}
