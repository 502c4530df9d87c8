import { Inject, Injectable } from '@nestjs/common';
import { z } from 'zod';
import { UNLIMITED, writeEnvelope } from '#contracts';
import { orderNumberIn, ORDER_NUMBER_BYTES } from '#database';
import { CONFIG, traceIdOf, type Config } from '#runtime';
import { AccessRepository } from '../access/access.repository.js';
import { storesFor, type Caller } from '../access/caller.js';
import { Deliveries } from '../deliveries/deliveries.service.js';
import type { PageQuery } from '../http/fields.js';
import { readCursor, writeCursor } from '../http/paging.js';
import { badField, conflict, notFound } from '../http/problem.js';
import { RawJson } from '../http/raw-json.js';
import { PAGE_BYTES } from '../storage/log.js';
import { EventBodies, type ShownBody } from './event-bodies.service.js';
import { EventPages } from './event-pages.service.js';
import { EventsRepository, type EventRow } from './events.repository.js';
import type { EventDetail, EventPage, EventQuery, EventView, PayloadQuery, StoryPage } from './events.schemas.js';
import { FilterOutcomes } from './filter-outcomes.service.js';
import { Stories } from './story/stories.service.js';
import { eventIdIn, textSearch } from './text-search.js';

/** Each event may cost its shop a request. */
const LATEST_LIMIT = 100;

const present = (row: EventRow, { head, data, error }: ShownBody): EventView => ({
  ...head,
  accepted_at: row.accepted_at.toISOString(),
  entity_id: row.entity_id,
  order_number: orderNumberIn(row.type, Buffer.from(data.slice(0, ORDER_NUMBER_BYTES))),
  erased_at: row.erased_at?.toISOString(),
  error,
  data: new RawJson(data),
});

/** Up to `limit` rows, and fewer once their bodies fill a page. */
function firstPageOf(rows: readonly EventRow[], limit: number): EventRow[] {
  const page: EventRow[] = [];
  let bytes = 0;
  for (const row of rows) {
    if (page.length === limit || bytes >= PAGE_BYTES) break;
    page.push(row);
    bytes += row.body.length;
  }
  return page;
}

@Injectable()
export class Events {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly events: EventsRepository,
    private readonly pages: EventPages,
    private readonly bodies: EventBodies,
    private readonly filterOutcomes: FilterOutcomes,
    private readonly stories: Stories,
    private readonly deliveries: Deliveries,
    private readonly access: AccessRepository,
  ) {}

  async list(caller: Caller, query: EventQuery): Promise<EventPage> {
    if (query.payload === 'latest' && query.limit > LATEST_LIMIT)
      throw badField('limit', `may be at most ${LATEST_LIMIT} with payload=latest`);
    if (caller.endpointId && (query.endpoint_id ?? caller.endpointId) !== caller.endpointId)
      throw badField('endpoint_id', "must be that of the key's own endpoint");
    // The order is part of a cursor, so that one cannot be followed the wrong way.
    const position = readCursor(z.tuple([z.literal(query.order), z.int()]), query.cursor)?.[1];
    const scope = { storeIds: await this.storesOf(caller, query), receiverId: caller.endpointId };
    const id = query.q === undefined ? undefined : eventIdIn(query.q);
    const text = query.q === undefined || id ? undefined : textSearch(caller, query.q, this.bodies);
    const { rows, head, ...page } = await this.pages.read({ ...query, ...scope, id }, position, text);
    const readable = await this.readableBy(caller, rows);
    const bodies = await this.bodies.of(caller, readable, query.payload);

    const isFeed = query.order === 'asc';
    const next = page.next === undefined ? null : writeCursor([query.order, page.next]);
    const tail = (isFeed && next) || writeCursor(['asc', Math.max(head, isFeed ? (position ?? 0) : 0)]);
    return {
      data: readable.map((row, index) => present(row, bodies[index]!)),
      next_cursor: isFeed && rows.length > 0 ? tail : next,
      has_more: next !== null,
      indexing: page.indexing || undefined,
      tail_cursor: tail,
    };
  }

  async find(caller: Caller, id: string): Promise<EventRow> {
    const row = await this.events.find({ storeIds: caller.storeIds, receiverId: caller.endpointId }, id);
    if (!row || (await this.readableBy(caller, [row])).length === 0) throw notFound('event', id);
    return row;
  }

  async get(caller: Caller, id: string, { payload }: PayloadQuery): Promise<EventDetail> {
    const row = await this.find(caller, id);
    const [body] = (await this.bodies.of(caller, [row], payload)) as [ShownBody];
    if (body.error) throw conflict(body.error);
    const traceId = traceIdOf(row.traceparent);
    return {
      ...present(row, body),
      body: writeEnvelope(body.head, body.data).toString(),
      masked: caller.role === 'viewer',
      source_id: row.source_id,
      trace_id: traceId,
      trace_url: this.config.traceUrl?.replaceAll('{trace_id}', traceId) ?? null,
    };
  }

  async story(caller: Caller, id: string, { cursor, limit }: PageQuery): Promise<StoryPage> {
    const story = await this.stories.around(await this.find(caller, id), readCursor(z.int(), cursor), limit);
    const rows = firstPageOf(story.rows, limit);
    const bodies = await this.bodies.of(caller, rows, 'published');
    const deliveries = await this.deliveries.ofEvents(
      caller,
      rows.map(({ seq }) => seq),
    );
    return {
      data: rows.map((row, index) => {
        const event = present(row, bodies[index]!);
        const own = deliveries.filter((one) => one.event_id === event.id && one.accepted_at === event.accepted_at);
        return { ...event, deliveries: own };
      }),
      next_cursor: rows.length < story.rows.length ? writeCursor(rows.at(-1)!.seq) : null,
      partial: story.isWhole ? undefined : true,
    };
  }

  private async readableBy({ endpointId }: Caller, rows: EventRow[]): Promise<EventRow[]> {
    return endpointId ? this.filterOutcomes.takenBy(endpointId, rows) : rows;
  }

  private async storesOf(caller: Caller, { store_id, account_id }: EventQuery): Promise<string[] | null> {
    const allowed = storesFor(caller, store_id);
    if (!account_id) return allowed;
    const { storeIds } = await this.access.coveredBy({ ...UNLIMITED, account_ids: [account_id] });
    return storeIds.filter((id) => allowed?.includes(id) ?? true);
  }
}
