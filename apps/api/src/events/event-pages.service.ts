import { Injectable } from '@nestjs/common';
import { waitUntil } from '../jobs/wait-until.js';
import { PAGE_BYTES } from '../storage/log.js';
import type { SeqRange } from '../storage/search-index.repository.js';
import { needsIndex, SearchIndex, type LogSlice } from '../storage/search-index.service.js';
import { EventsRepository, type EventFilter, type EventRow } from './events.repository.js';
import type { TextSearch } from './text-search.js';

/** A search for text reads through this many events that are not indexed yet. */
const UNINDEXED_READ = 1000;
/** It waits for the index if that is further behind, unless it would not catch up within a second or two. */
const UNINDEXED_AWAITED = 50_000;
/** It ends its page early after this many events that did not match, so that no request reads without bound. */
const MOST_MISSES = 5000;

export interface FoundEvents {
  rows: EventRow[];
  /** The `seq` to go on from, if there may be more. */
  next?: number;
}

export interface EventsPage extends FoundEvents {
  /** The end of what was searched. `seq` rises in the order of commits, so no event up to here can still appear. */
  head: number;
  /** Whether the log goes on beyond `head`, with events that are not indexed yet. */
  indexing: boolean;
}

/** Gathers a page of events from the slices of the log that may have them. */
@Injectable()
export class EventPages {
  constructor(
    private readonly events: EventsRepository,
    private readonly index: SearchIndex,
  ) {}

  /** The events beyond `position`. */
  async read(filter: EventFilter, position: number | undefined, text?: TextSearch): Promise<EventsPage> {
    const bounds = await this.events.bounds(filter, position);
    const isFew = (filter.id ?? filter.entity_id) !== undefined;
    const head = text && !isFew ? await this.searchableUpTo(bounds.head) : bounds.head;
    const range: SeqRange = { first: bounds.first, last: Math.min(bounds.last, head) };
    const end = { head, indexing: head < bounds.head };
    if (range.first > range.last) return { rows: [], ...end };
    const indexed = { ...filter, endpoint_id: filter.receiverId ?? filter.endpoint_id, text };
    // A follower asks for the last few events again and again, and those are quicker to read than to look up.
    const isDirect = isFew || !needsIndex(indexed) || (!text && range.last - range.first < UNINDEXED_READ);
    const slices = isDirect ? [range] : this.index.slices(indexed, range, filter.order);
    return { ...(await this.gather(filter, slices, text)), ...end };
  }

  private async searchableUpTo(head: number): Promise<number> {
    let indexed = 0;
    await waitUntil(async () => {
      indexed = await this.index.indexedUpTo();
      return head - indexed <= UNINDEXED_READ || head - indexed > UNINDEXED_AWAITED;
    });
    return head - indexed <= UNINDEXED_READ ? head : indexed;
  }

  private async gather(
    filter: EventFilter,
    slices: LogSlice[] | AsyncIterable<LogSlice>,
    text: TextSearch | undefined,
  ): Promise<FoundEvents> {
    const rows: EventRow[] = [];
    let [bytes, misses] = [0, 0];
    for await (const slice of slices)
      for (let reached: number | undefined, isCut = true; isCut;) {
        const wanted = text && !slice.seqs ? UNINDEXED_READ : filter.limit + 1 - rows.length + misses;
        const read = await this.events.read(filter, slice, reached, wanted);
        const matching = (await text?.matching(read.rows)) ?? read.rows;
        for (const row of matching) {
          if (rows.length === filter.limit || bytes >= PAGE_BYTES) return { rows, next: rows.at(-1)!.seq };
          rows.push(row);
          bytes += row.body.length;
        }
        [reached, isCut] = [read.rows.at(-1)?.seq, read.isCut];
        misses += read.rows.length - matching.length;
        if (misses >= MOST_MISSES || (isCut && bytes >= PAGE_BYTES)) return { rows, next: reached };
      }
    return { rows };
  }
}
