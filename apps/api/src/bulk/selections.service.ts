import { Injectable } from '@nestjs/common';
import type { Queryable } from '#database';
import { FEW_EVENTS, wayOf } from '../deliveries/delivery-conditions.js';
import { LogReader } from '../storage/log-reader.service.js';
import { SearchIndex } from '../storage/search-index.service.js';
import { countSelected, nextSelected, nextSelectedIn, type Selected, type Selection } from './bulk.repository.js';

/** So many are a good part of any log, and Postgres counts them sooner by itself than event by event. */
const MOST_COUNTED_BY_INDEX = 100_000;

/** Counts and reads the deliveries of a selection, the same way as their list does. */
@Injectable()
export class Selections {
  constructor(
    private readonly log: LogReader,
    private readonly index: SearchIndex,
  ) {}

  /** Sets `byIndex`. Ids and entities have an index of their own. */
  async planned(selection: Selection): Promise<Selection> {
    const way = (selection.ids ?? selection.event_id ?? selection.entity_id) ? 'deliveries' : wayOf(selection);
    const byIndex = way === 'whichever' ? await this.index.hasAtMost(FEW_EVENTS, selection) : way === 'events';
    return { ...selection, byIndex };
  }

  async count(selection: Selection, atMost: number | null): Promise<number> {
    if (!selection.byIndex) return countSelected(this.log, selection, atMost);
    const most = atMost ?? MOST_COUNTED_BY_INDEX;
    let count = 0;
    for await (const stretch of this.stretches(selection, 0)) {
      count += await countSelected(this.log, selection, most - count, stretch);
      if (count === most) return atMost ?? countSelected(this.log, selection, null);
    }
    return count;
  }

  async next(transaction: Queryable, selection: Selection, after: Selected | null, limit: number): Promise<Selected[]> {
    if (!selection.byIndex) return nextSelected(transaction, selection, after, limit);
    const found: Selected[] = [];
    for await (const stretch of this.stretches(selection, after?.seq ?? 0))
      if (found.push(...(await nextSelectedIn(transaction, selection, after, limit - found.length, stretch))) === limit)
        break;
    return found;
  }

  private stretches(selection: Selection, first: number) {
    // A job's selection has been stored as JSON, where its times became text.
    const [since, until] = [selection.since, selection.until].map((time) => time && new Date(time));
    return this.index.stretches({ ...selection, since, until }, { first, last: Number.MAX_SAFE_INTEGER }, 'asc');
  }
}
