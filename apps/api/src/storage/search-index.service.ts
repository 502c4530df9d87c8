import { Injectable } from '@nestjs/common';
import { hashOf, type TermKind } from '#database';
import type { Conditions } from './conditions.js';
import { WHOLE_LOG } from './log.js';
import { SearchIndexRepository, type AcceptedSpan, type Coverage, type SeqRange } from './search-index.repository.js';

/** The log is gone through in windows that grow, since a frequent term fills its page from the first. */
const WINDOWS = { first: 1 << 15, growth: 4, widest: 1 << 21 };
/** A window's candidates are read in chunks that grow, for the same reason. */
const CHUNKS = { first: 64, growth: 16, largest: 2048 };
/** Postgres checks this many events sooner than a further term is read. */
const FEW_EVENTS = 50;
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

/** A part of the log for Postgres to read: these events or, without `seqs`, all. */
export interface LogSlice extends SeqRange {
  seqs?: number[];
  /** Spares Postgres the days that cannot have them. */
  accepted?: [earliest: Date | null, latest: Date | null];
}

export type Order = 'asc' | 'desc';

/** An event passes a list if it has one of its hashes. */
interface HashList {
  hashes: number[];
  /** The share of the events that passed it, in the last window for which it was read. Until then 1. */
  share: number;
}

/** Those that tend to be rare come first. */
function hashListsOf({ text, anyOf, endpoint_id, source_id, type, storeIds }: IndexFilter): HashList[] {
  return [
    anyOf,
    text?.kinds.map((kind) => hashOf(kind, text.term)),
    endpoint_id === undefined ? undefined : [hashOf('endpoint', endpoint_id)],
    source_id === undefined ? undefined : [hashOf('source', source_id)],
    type === undefined || type === '*' ? undefined : [hashOf('type', type)],
    storeIds && storeIds.length <= MOST_STORES ? storeIds.map((id) => hashOf('store', id)) : undefined,
  ].flatMap((hashes) => (hashes ? { hashes, share: 1 } : []));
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

  async indexedUpTo(): Promise<number> {
    return (await this.repository.coverage()).indexed;
  }

  /** In the given order. What is not indexed yet comes as one whole slice. */
  async *slices(filter: IndexFilter, range: SeqRange, order: Order): AsyncGenerator<LogSlice> {
    const coverage = await this.repository.coverage(filter);
    const first = Math.max(range.first, coverage.indexed + 1);
    const unindexed = first <= range.last ? [{ first, last: range.last }] : [];
    if (order === 'desc') yield* unindexed;
    const lists = hashListsOf(filter);
    for (const window of windowsOf(range, coverage, order)) {
      const seqs = await this.candidates(lists, window, coverage.changed);
      for (const chunk of chunksOf(order === 'asc' ? seqs : seqs.reverse()))
        yield { ...chunk, accepted: await this.repository.acceptedIn(chunk) };
    }
    if (order === 'asc') yield* unindexed;
  }

  /** Whether at most this many of the indexed events may pass the filter. */
  async hasAtMost(count: number, filter: IndexFilter): Promise<boolean> {
    let found = 0;
    for await (const { seqs } of this.slices(filter, WHOLE_LOG, 'desc')) {
      found += seqs?.length ?? 0;
      if (found > count) return false;
    }
    return true;
  }

  /** In rising order. The rarest list is read first, since it may leave so few events that the others need not be. */
  private async candidates(hashLists: HashList[], window: SeqRange, changed: number[]): Promise<number[]> {
    const { first, last } = window;
    // For each event, how many of the lists it has passed.
    const passed = new Uint8Array(last - first + 1);
    let lists = 0;
    for (const list of hashLists.toSorted((a, b) => a.share - b.share)) {
      let [visited, left] = [0, 0];
      await this.repository.visit(list.hashes, window, (seq) => {
        visited++;
        if (passed[seq - first] !== lists) return;
        passed[seq - first] = lists + 1;
        left++;
      });
      list.share = visited / passed.length;
      lists++;
      if (left <= FEW_EVENTS) break;
    }
    for (const seq of changed) if (seq >= first && seq <= last) passed[seq - first] = lists;
    const marks = Buffer.from(passed.buffer);
    const seqs: number[] = [];
    // Where candidates are dense, a look at the next byte spares the call of `indexOf`.
    const nextFrom = (at: number) => (marks[at] === lists ? at : marks.indexOf(lists, at));
    for (let at = nextFrom(0); at >= 0; at = nextFrom(at + 1)) seqs.push(first + at);
    return seqs;
  }
}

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

function* chunksOf(all: number[]): Generator<LogSlice> {
  for (let at = 0, size = CHUNKS.first; at < all.length; size = Math.min(size * CHUNKS.growth, CHUNKS.largest)) {
    const seqs = all.slice(at, at + size);
    at += size;
    yield { first: Math.min(...seqs), last: Math.max(...seqs), seqs };
  }
}
