import { Injectable } from '@nestjs/common';
import { DAY_MS } from '#contracts';
import { Database, millisecondsOf } from '#database';
import { PAGE_SIZE, type StockPlace, type SyncedKind } from '#shops';

/** One query looks at no more stories than this. */
const WINDOW = 5000;
const OPEN_DAYS = 30;
/** Tracking codes and refunds follow a shipment. */
const RECENT_DAYS = 7;

const READ_AT = `coalesce((told ->> 'readAt')::bigint, 0)`;
/** `0` is the character after `/`. */
const OF_KIND = `source_id = $1 AND entity > $2 || '/' AND entity < $2 || '0'`;
const IS_LIVE = `told ->> 'phase' = 'live'`;
/** A load that waits will look at the entity anyway. */
const IS_DUE = `${IS_LIVE} AND ${READ_AT} < $3
  AND NOT EXISTS (SELECT FROM source_loads l WHERE l.source_id = $1 AND l.entity = stories.entity)`;
const ID = 'substr(entity, length($2) + 2)';
const daysAgo = (days: number) => millisecondsOf(`(now() - interval '${days} days')`);
const changedWithin = (days: number) => `(told ->> 'time')::bigint > ${daysAgo(days)}`;

export interface IdPage {
  ids: string[];
  next?: string;
}

/** The entities that have a story and are not deleted. Times are in milliseconds. */
@Injectable()
export class KnownEntities {
  constructor(private readonly database: Database) {}

  /** Those that the shop last showed before a time, by id. A page that is not the last may be empty. */
  async page(sourceId: string, kind: SyncedKind, readBefore: number, cursor = ''): Promise<IdPage> {
    const [found] = await this.database.rows<{ ids: string[]; last: string | null }>(
      `WITH seen AS MATERIALIZED (
         SELECT entity, told FROM stories WHERE ${OF_KIND} AND entity > $2 || '/' || $4 ORDER BY entity LIMIT ${WINDOW})
       SELECT ARRAY(SELECT ${ID} FROM seen stories WHERE ${IS_DUE} ORDER BY entity LIMIT ${PAGE_SIZE}) AS ids,
         (SELECT ${ID} FROM seen ORDER BY entity OFFSET ${WINDOW - 1}) AS last`,
      [sourceId, kind, readBefore, cursor],
    );
    const { ids, last } = found!;
    return { ids, next: ids.length === PAGE_SIZE ? ids.at(-1) : (last ?? undefined) };
  }

  /** The open and recent orders, first those that have gone longest without a look. */
  async recentOrders(sourceId: string, readBefore: number, cursor = '[-1,""]'): Promise<IdPage> {
    const rows = await this.database.rows<{ id: string; read_at: number }>(
      `SELECT ${ID} AS id, ${READ_AT} AS read_at FROM stories
       WHERE source_id = $1 AND changed_on >= ${daysAgo(OPEN_DAYS)} / ${DAY_MS}
         AND ${IS_DUE} AND (${READ_AT}, ${ID}) > ($4, $5)
         AND (${changedWithin(RECENT_DAYS)} OR ${changedWithin(OPEN_DAYS)}
           AND told -> 'steps' -> 'shipped' -> 0 IS NULL AND told ->> 'cancelled' IS DISTINCT FROM 'true')
       ORDER BY 2, 1 LIMIT ${PAGE_SIZE}`,
      [sourceId, 'order', readBefore, ...(JSON.parse(cursor) as [number, string])],
    );
    const last = rows[PAGE_SIZE - 1];
    return { ids: rows.map(({ id }) => id), next: last && JSON.stringify([last.read_at, last.id]) };
  }

  /**
   * Controls for a deletion: up to a page of other ids that the shop must have if it is still the same shop.
   * If the source got another address since the missing ones were seen, only an entity from the former address counts.
   * First come those that the shop has just shown, then those read since a time. The rest are drawn by lot, because
   * entities that were made or read together are often deleted together.
   */
  async controlIds(
    sourceId: string,
    kind: SyncedKind,
    { missing, shown, readSince }: { missing: string[]; shown: string[]; readSince: number },
  ): Promise<string[]> {
    const candidates = (condition: string) =>
      `(SELECT ${ID} AS id FROM stories
        WHERE ${OF_KIND} AND ${IS_LIVE} AND ${ID} <> ALL($3) AND created_at < coalesce((SELECT at FROM moved), 'infinity')
          AND ${condition})`;
    const among = (ids: string) => `entity IN (SELECT $2 || '/' || unnest(${ids}::text[]))`;
    const rows = await this.database.rows<{ id: string }>(
      `WITH moved AS (
         SELECT api_url_since AS at FROM sources WHERE id = $1 AND EXISTS (
           SELECT FROM stories WHERE source_id = $1 AND ${among('$3')} AND ${READ_AT} < ${millisecondsOf('api_url_since')}))
       ${candidates(`${among('$5')} ORDER BY entity`)}
       UNION ALL ${candidates(`${READ_AT} >= $4 ORDER BY entity LIMIT ${PAGE_SIZE / 2}`)}
       UNION ALL ${candidates(`true ORDER BY random() LIMIT ${PAGE_SIZE}`)}
       LIMIT ${PAGE_SIZE}`,
      [sourceId, kind, missing, readSince, shown],
    );
    return [...new Set(rows.map(({ id }) => id))];
  }

  /** The locations at which some items have had stock. */
  placesOf(sourceId: string, itemIds: string[]): Promise<StockPlace[]> {
    return this.database.rows(
      `SELECT id, substr(entity, length(prefix) + 2) AS location
       FROM unnest($2::text[]) id, concat('inventory/', id) prefix, stories
       WHERE source_id = $1 AND entity > prefix || '/' AND entity < prefix || '0'`,
      [sourceId, itemIds],
    );
  }

  /** Whether messages of the shop have come, but still wait for their loads. */
  async hasWaitingLoads(sourceId: string, queuedBefore: number): Promise<boolean> {
    const sql = 'SELECT FROM source_loads WHERE source_id = $1 AND queued_at < $2 LIMIT 1';
    return (await this.database.rows(sql, [sourceId, new Date(queuedBefore)])).length > 0;
  }
}
