import { Injectable } from '@nestjs/common';
import { hashOf, SeqSet, type TermKind } from '#database';
import type { Conditions } from './conditions.js';
import { WHOLE_LOG } from './log.js';
import {
  SearchIndexRepository,
  type AcceptedSpan,
  type Coverage,
  type LogSlice,
  type SeqRange,
} from './search-index.repository.js';

export type { LogSlice };

/** The log is gone through in windows that grow, since a frequent term fills its page from the first. */
const WINDOWS = { first: 1 << 15, growth: 16, widest: 1 << 23 };
/** A window's candidates are read in chunks that grow, for the same reason. */
const CHUNKS = { first: 64, growth: 16, largest: 2048 };
/** Postgres checks this many events sooner than a further term is read. */
const FEW_EVENTS = 50;
/** Postgres checks the route of one event in about the time in which this many postings are read. */
const POSTINGS_PER_CHECK = 2000;
/** The stores of a wider key are left to Postgres. */
const MOST_STORES = 200;

export interface IndexFilter extends AcceptedSpan {
  text?: { term: string; kinds: TermKind[] };
  /** Hashes, of which an event must have one. */
  anyOf?: number[];
  endpoint_id?: string;
  source_id?: string;
  type?: string;
  storeIds: string[] | null;
}

export type Order = 'asc' | 'desc';

/** An event passes a list if it has one of its hashes. */
interface HashList {
  hashes: number[];
  /** Whether it is of the type, store, source or endpoints, which Postgres can check without the event's body. */
  isOfRoute: boolean;
  /** The share of the events that passed it, in the last window for which it was read. */
  share?: number;
}

/** Those that tend to be rare come first. */
function hashListsOf({ text, anyOf, endpoint_id, source_id, type, storeIds }: IndexFilter): HashList[] {
  const ofData = [anyOf, text?.kinds.map((kind) => hashOf(kind, text.term))];
  const ofRoute = [
    endpoint_id === undefined ? undefined : [hashOf('endpoint', endpoint_id)],
    source_id === undefined ? undefined : [hashOf('source', source_id)],
    type === undefined || type === '*' ? undefined : [hashOf('type', type)],
    storeIds && storeIds.length <= MOST_STORES ? storeIds.map((id) => hashOf('store', id)) : undefined,
  ];
  return [...ofData, ...ofRoute].flatMap((hashes) => (hashes ? { hashes, isOfRoute: ofRoute.includes(hashes) } : []));
}

/** The table's own indexes serve one type, or stores. For anything else Postgres would read along the log. */
export const needsIndex = ({ text, endpoint_id, source_id, type = '*', storeIds }: IndexFilter): boolean =>
  (text ?? endpoint_id ?? source_id) !== undefined || (type !== '*' && (type.includes('*') || storeIds !== null));

/**
 * Limits a query to a slice, and gives what to order it by. Where the events are few, as an entity's are, `+ 0` keeps
 * Postgres from seeking them along the whole log.
 */
export function limitToSlice(where: Conditions, table: string, slice: LogSlice, areFew = false): string {
  const { first, last, seqs, accepted } = slice;
  if (seqs) where.add(`${table}.seq = ANY(?)`, seqs);
  else where.add(`${table}.seq BETWEEN ? AND ?`, first, last);
  where.add(`${table}.accepted_at BETWEEN ? AND ?`, accepted?.[0], accepted?.[1]);
  return seqs || areFew ? `${table}.seq + 0` : `${table}.seq`;
}

/** Narrows a filter down to the events that may pass it. The query that reads them must still apply the filter. */
@Injectable()
export class SearchIndex {
  constructor(private readonly repository: SearchIndexRepository) {}

  indexedUpTo(): Promise<number> {
    return this.repository.indexedUpTo();
  }

  /** In the given order. What is not indexed yet comes as one whole slice. */
  async *slices(filter: IndexFilter, range: SeqRange, order: Order): AsyncGenerator<LogSlice> {
    const coverage = await this.repository.coverage(filter);
    const unindexed = { first: Math.max(range.first, coverage.indexed + 1), last: range.last };
    if (order === 'desc') yield* await this.repository.unindexedIn(unindexed);
    const lists = hashListsOf(filter);
    for (const window of windowsOf(range, coverage, order))
      for (const chunk of chunksOf(await this.candidates(lists, window, coverage.changed), order))
        yield { ...chunk, accepted: await this.repository.acceptedIn(chunk) };
    if (order === 'asc') yield* await this.repository.unindexedIn(unindexed);
  }

  /** Whether at most this many of the indexed events may pass the filter. */
  async hasAtMost(count: number, filter: IndexFilter): Promise<boolean> {
    const [coverage, lists] = [await this.repository.coverage(filter), hashListsOf(filter)];
    let found = 0;
    for (const window of windowsOf(WHOLE_LOG, coverage, 'desc')) {
      found += (await this.candidates(lists, window, coverage.changed)).count();
      if (found > count) return false;
    }
    return true;
  }

  /** The rarest list is read first, since it may leave so few events that the others need not be. */
  private async candidates(lists: HashList[], window: SeqRange, changed: number[]): Promise<SeqSet> {
    const [rarest, ...others] = lists.toSorted((a, b) => (a.share ?? 1) - (b.share ?? 1));
    const events = rarest ? await this.read(rarest, window) : new SeqSet(window.first, window.last).fill();
    for (const list of others)
      if (await this.isWorthReading(list, window, events.count())) events.intersect(await this.read(list, window));
    for (const seq of changed) events.add(seq);
    return events;
  }

  private async isWorthReading(list: HashList, window: SeqRange, candidates: number): Promise<boolean> {
    if (candidates <= FEW_EVENTS) return false;
    const postingsToSpare = candidates * POSTINGS_PER_CHECK;
    if (!list.isOfRoute || widthOf(window) < postingsToSpare) return true;
    // A key's stores may have most of the log or next to nothing of it, and a sample tells which.
    if (list.share === undefined) await this.read(list, { first: window.last - WINDOWS.first + 1, last: window.last });
    return list.share! * widthOf(window) < postingsToSpare;
  }

  private async read(list: HashList, range: SeqRange): Promise<SeqSet> {
    const events = await this.repository.eventsWith(list.hashes, range);
    list.share = events.count() / widthOf(range);
    return events;
  }
}

const widthOf = ({ first, last }: SeqRange): number => last - first + 1;

function* windowsOf(range: SeqRange, coverage: Coverage, order: Order): Generator<SeqRange> {
  let [first, last] = [Math.max(range.first, coverage.first), Math.min(range.last, coverage.last)];
  for (let width = WINDOWS.first; first <= last; width = Math.min(width * WINDOWS.growth, WINDOWS.widest)) {
    if (order === 'asc') {
      yield { first, last: Math.min(last, first + width - 1) };
      first += width;
    } else {
      yield { first: Math.max(first, last - width + 1), last };
      last -= width;
    }
  }
}

function* chunksOf(events: SeqSet, order: Order): Generator<LogSlice> {
  for (let size = CHUNKS.first; ; size = Math.min(size * CHUNKS.growth, CHUNKS.largest)) {
    const seqs = events.take(size, order);
    if (seqs.length > 0) yield { first: Math.min(...seqs), last: Math.max(...seqs), seqs };
    if (seqs.length < size) return;
  }
}
