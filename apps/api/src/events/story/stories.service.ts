import { Injectable } from '@nestjs/common';
import { dataIn, idOfKey, kindOf, linksOf } from '#contracts';
import { hashesOfId } from '#database';
import { PAGE_BYTES, WHOLE_LOG } from '../../storage/log.js';
import { SearchIndex, type LogSlice } from '../../storage/search-index.service.js';
import { EventsRepository, type EventFilter, type EventRow } from '../events.repository.js';
import { leadsToOrder, ofOneShop, orderStory, type Linked } from './members.js';

const ROWS_AT_ONCE = 500;
/** A short id is also that of products and customers, so a story stops looking after this much. */
const MOST = { rows: 10_000, bytes: 8 * PAGE_BYTES };

type LinkedRow = Linked & { row: EventRow };
type Narrowing = Pick<EventFilter, 'entity_id' | 'type' | 'withoutStories'>;

export interface Story {
  /** Newest first. */
  rows: EventRow[];
  isWhole: boolean;
}

function withLinks(row: EventRow): LinkedRow {
  const { id, type, entity_id, source_id, body } = row;
  const data = dataIn(body).toString();
  return { row, source: source_id, data, links: linksOf(type, entity_id === id ? undefined : entity_id, data) };
}

/** Gathers the events that tell one story with a given one. They are all of its store. */
@Injectable()
export class Stories {
  constructor(
    private readonly events: EventsRepository,
    private readonly index: SearchIndex,
  ) {}

  /** Those that were logged before `before`: more than `limit`, if there are more. */
  async around(row: EventRow, before: number | undefined, limit: number): Promise<Story> {
    const first = withLinks(row);
    const range = { ...WHOLE_LOG, last: (before ?? WHOLE_LOG.last) - 1 };
    const { rows, isWhole } = leadsToOrder(row.type, first.links)
      ? await this.ofOrder(first)
      : await this.ofEntity(first, range, limit);
    return { rows: rows.filter(({ seq }) => seq <= range.last).sort((a, b) => b.seq - a.seq), isWhole };
  }

  private async ofEntity(first: LinkedRow, range: LogSlice, limit: number): Promise<Story> {
    const { type, entity_id, listed } = first.row;
    const narrowing = { entity_id, type: type.includes('.') ? `${kindOf(type)}.*` : type };
    const rows = listed ? [] : [first.row];
    let { source } = first;
    for await (const read of this.read(first.row, narrowing, range, limit + 1)) {
      const own = ofOneShop({ ...first, source }, read.map(withLinks));
      source ??= own.find((one) => one.source)?.source ?? null;
      rows.push(...own.map(({ row }) => row));
      if (rows.length > limit) break;
    }
    return { rows, isWhole: true };
  }

  private async ofOrder(first: LinkedRow): Promise<Story> {
    const seen = new Map([[first.row.seq, first]]);
    const asked = new Set<string>();
    const spent = { rows: 0, bytes: 0 };
    for (let isWhole = true; ;) {
      const { members, keys } = orderStory(first, [...seen.values()]);
      const ids = [...new Set([first.row.entity_id, ...keys.map(idOfKey)])].filter((id) => !asked.has(id));
      if (ids.length === 0 || !isWhole) return { rows: members.map(({ row }) => row), isWhole };
      ids.forEach((id) => asked.add(id));
      // Once the order's id is known, what its source has told is found by that alone.
      const withoutStories = keys.some((key) => key.startsWith('order/')) || undefined;
      for await (const rows of this.candidates(first.row, ids, { withoutStories })) {
        for (const row of rows) {
          spent.bytes += row.body.length;
          if (!seen.has(row.seq) && mayName(row, ids)) seen.set(row.seq, withLinks(row));
        }
        spent.rows += rows.length;
        isWhole = spent.rows < MOST.rows && spent.bytes < MOST.bytes;
        if (!isWhole) break;
      }
    }
  }

  /** The surest come first: the events of those entities, and then all others that have one of the ids anywhere. */
  private async *candidates(first: EventRow, ids: string[], others: Narrowing): AsyncGenerator<EventRow[]> {
    for (const entity_id of ids) yield* this.read(first, { entity_id }, WHOLE_LOG);
    const filter = { anyOf: ids.flatMap(hashesOfId), storeIds: [first.store_id] };
    for await (const slice of this.index.slices(filter, WHOLE_LOG, 'asc')) yield* this.read(first, others, slice);
  }

  private async *read({ store_id }: EventRow, narrowing: Narrowing, slice: LogSlice, limit = ROWS_AT_ONCE) {
    const filter = { ...narrowing, storeIds: [store_id], receiverId: null, order: 'desc' as const };
    for (let reached: number | undefined, more = true; more;) {
      const { rows, isCut } = await this.events.read(filter, slice, reached, limit);
      yield rows;
      [reached, more] = [rows.at(-1)?.seq, isCut];
    }
  }
}

/** Spares reading the fields of most events that are not indexed yet. An id of other characters may be escaped. */
const mayName = ({ entity_id, body }: EventRow, ids: string[]): boolean =>
  ids.some((id) => /[^\w-]/.test(id) || entity_id.includes(id) || body.includes(id));
