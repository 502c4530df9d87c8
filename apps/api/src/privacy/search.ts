// Goes through what may be one customer's, a page at a time. A preview counts what this finds, and an erasure removes it.
import { ERASURE_REQUEST_TYPE, personalSpans, type ErasureWork } from '#contracts';
import { headOfLog } from '../storage/log.js';
import { candidatesAfter, exchangesAfter, type ExchangePosition, type Log } from './candidates.js';
import * as log from './erasure.repository.js';
import { Identity, type Clue } from './identity.js';
import { dataOf, isEchoed, isRejectedOf, judgeEvent, linksIn, placeOf } from './relevance.js';

const REJECTED_PER_CHUNK = 50;

interface Tracing {
  stage: 'tracing';
  after: number;
  /** Where the log ended when the search began. Null until its first chunk. */
  until: number | null;
  /** How many clues this pass has added. The events that they lead to may lie behind it, and need another pass. */
  again: number;
}

/** Where a search stands. It names the customer, so it is stored or handed out only sealed. */
export interface Search {
  /** The clues so far. Searches are stored with this name for them. */
  claims: Clue[];
  /** The newest event that was traced. */
  head: number;
  /** Events up to here were judged by these same clues before. */
  judged: number;
  at:
    | Tracing
    | { stage: 'rejected'; after: string }
    | { stage: 'events'; after: number }
    | { stage: 'exchanges'; after: ExchangePosition | null }
    | { stage: 'done' };
}

export interface Finds {
  /** How many events were read. */
  read: number;
  rejected: log.StoredInput[];
  theirs: log.LoggedEvent[];
  /** Other people's events, with the parts of their bodies that are about the customer. */
  mentions: (log.LoggedEvent & { spans: number[] })[];
  /** Other events whose answers or request bodies name the customer. */
  echoes: log.LoggedEvent[];
}

const NOTHING: Finds = { read: 0, rejected: [], theirs: [], mentions: [], echoes: [] };

/** With `earlier`, a search of what has been logged since. */
export const startSearch = ({ claims: clues = [], head = 0 }: Partial<Search> = {}): Search => ({
  claims: clues,
  head,
  judged: head,
  at: { stage: 'tracing', after: head, until: null, again: 0 },
});

/** The clues with those that these events add. One event may explain another, so they are read until none is new. */
export function learn(work: ErasureWork, known: readonly Clue[], events: readonly log.LoggedEvent[]): Clue[] {
  const clues = new Map(known.map((clue) => [JSON.stringify(clue), clue]));
  for (let count = -1; count < clues.size;) {
    count = clues.size;
    const identity = new Identity(work, [...clues.values()]);
    for (const event of events) {
      const links = event.type === ERASURE_REQUEST_TYPE ? undefined : linksIn(identity, event);
      const clue = links && identity.clueOf(placeOf(event), links);
      if (clue) clues.set(JSON.stringify(clue), clue);
    }
  }
  return [...clues.values()];
}

async function trace(source: Log, work: ErasureWork, search: Search, at: Tracing, limit: number) {
  const until = at.until ?? (await headOfLog(source.database));
  const known = new Identity(work, search.claims);
  const { events, last } = await candidatesAfter(source, work.storeIds, known, { after: at.after, until, limit });
  const clues = learn(work, search.claims, events);
  const added = clues.length - search.claims.length;
  const [again, head] = [at.again + added, Math.max(search.head, until)];
  const next: Search['at'] =
    last < until
      ? { stage: 'tracing', after: last, until, again }
      : again > 0
        ? { stage: 'tracing', after: 0, until: head, again: 0 }
        : { stage: 'rejected', after: '' };
  return {
    finds: { ...NOTHING, read: events.length },
    next: { claims: clues, head, judged: added > 0 ? 0 : search.judged, at: next },
  };
}

function judge(identity: Identity, events: readonly log.LoggedEvent[]): Finds {
  const finds: Finds = { read: events.length, rejected: [], theirs: [], mentions: [], echoes: [] };
  for (const event of events) {
    const relevance = judgeEvent(identity, event);
    if (relevance === 'theirs') finds.theirs.push(event);
    else if (relevance === 'mention') {
      const data = dataOf(event);
      const start = event.body.length - Buffer.byteLength(data) - '}'.length;
      const shop = placeOf(event);
      const spans = personalSpans(data, identity.mentionsAt(shop), (key) => identity.entities.has(shop, key));
      finds.mentions.push({ ...event, spans: spans.map((number, place) => (place % 2 ? number : start + number)) });
    }
  }
  return finds;
}

/** Reads up to `limit` events. It first learns who the customer is, and then finds their rejected records, events and echoes. */
export async function searchOn(
  source: Log,
  work: ErasureWork,
  search: Search,
  limit: number,
): Promise<{ finds: Finds; next: Search }> {
  const { at } = search;
  if (at.stage === 'done') return { finds: NOTHING, next: search };
  if (at.stage === 'tracing') return trace(source, work, search, at, limit);
  const identity = new Identity(work, search.claims);
  if (at.stage === 'rejected') {
    const inputs = await log.rejectedAfter(source.database, work, at.after, REJECTED_PER_CHUNK);
    const after = inputs[REJECTED_PER_CHUNK - 1]?.id;
    return {
      finds: { ...NOTHING, rejected: inputs.filter((input) => isRejectedOf(identity, input)) },
      next: { ...search, at: after ? { stage: 'rejected', after } : { stage: 'events', after: search.judged } },
    };
  }
  if (at.stage === 'events') {
    const page = { after: at.after, until: search.head, limit };
    const { events, last } = await candidatesAfter(source, work.storeIds, identity, page);
    return {
      finds: judge(identity, events),
      next: { ...search, at: last < search.head ? { ...at, after: last } : { stage: 'exchanges', after: null } },
    };
  }
  const { events, next } = await exchangesAfter(source, work.storeIds, identity, at.after);
  const isEcho = (event: log.LoggedEvent) =>
    !event.erased_at && isEchoed(identity, event) && judgeEvent(identity, event) === 'unrelated';
  return {
    finds: { ...NOTHING, read: events.length, echoes: events.filter(isEcho) },
    next: { ...search, at: next ? { ...at, after: next } : { stage: 'done' } },
  };
}
