import { Injectable } from '@nestjs/common';
import type { Queryable } from '#database';
import { FEW_EVENTS, accessPathOf } from '../deliveries/delivery-conditions.js';
import { LogReader } from '../storage/log-reader.service.js';
import { SearchIndex } from '../storage/search-index.service.js';
import { countSelected, nextSelected, nextSelectedIn, type Selected, type Selection } from './bulk.repository.js';

/** Beyond this many deliveries, a scan of their table counts them sooner than a lookup of each event. */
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
    const path = (selection.ids ?? selection.event_id ?? selection.entity_id) ? 'deliveries' : accessPathOf(selection);
    const byIndex = path === 'whichever' ? await this.index.hasAtMost(FEW_EVENTS, selection) : path === 'events';
    return { ...selection, byIndex };
  }

  async count(selection: Selection, atMost: number | null): Promise<number> {
    if (!selection.byIndex) return countSelected(this.log, selection, atMost);
    const most = atMost ?? MOST_COUNTED_BY_INDEX;
    let count = 0;
    for await (const slice of this.slices(selection, 0)) {
      count += await countSelected(this.log, selection, most - count, slice);
      if (count === most) return atMost ?? countSelected(this.log, selection, null);
    }
    return count;
  }

  async next(transaction: Queryable, selection: Selection, after: Selected | null, limit: number): Promise<Selected[]> {
    if (!selection.byIndex) return nextSelected(transaction, selection, after, limit);
    const found: Selected[] = [];
    for await (const slice of this.slices(selection, after?.seq ?? 0)) {
      found.push(...(await nextSelectedIn(transaction, selection, after, limit - found.length, slice)));
      if (found.length === limit) break;
    }
    return found;
  }

  private slices(selection: Selection, first: number) {
    // A job's selection has been stored as JSON, where its times became text.
    const [since, until] = [selection.since, selection.until].map((time) => time && new Date(time));
    return this.index.slices({ ...selection, since, until }, { first, last: Number.MAX_SAFE_INTEGER }, 'asc');
  }
}
