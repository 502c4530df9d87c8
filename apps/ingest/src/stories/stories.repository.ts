import { Injectable } from '@nestjs/common';
import { readEnvelope, storesOfSource, type Source } from '#contracts';
import { Database, millisecondsOf } from '#database';
import { ENTITY_TYPES, SYNCED_KINDS, type LoggedEvent, type Told } from '#shops';

/** Webhooks arrive out of order, so an entity's newest state need not be its last event. */
const RECENT_EVENTS = 5;
const LOGGED_TYPES = [...ENTITY_TYPES, ...SYNCED_KINDS.map((kind) => `${kind}.deleted`)];
/** A source that was set up anew takes over what its stores had. */
const OF_ENTITIES = `entity_id = ANY($1) AND store_id = ANY($2) AND type = ANY($3) AND listed
  AND NOT EXISTS (SELECT FROM sources s WHERE s.id = source_id AND s.id <> $4 AND s.deleted_at IS NULL)`;

export interface StoryName {
  sourceId: string;
  entity: string;
}

/** In milliseconds. */
export interface SourceTimes {
  createdAt: number;
  /** What the source told before this is only in the log. Null until the log has all of that. */
  storiesSince: number | null;
  /** The earliest `since` of the syncs that ran before `storiesSince`. Null if there were none. */
  formerSyncsSince: number | null;
}

export interface ErasedEntity {
  /** In milliseconds. */
  erasedAt: number;
  /** Null where any source of the store may have it. */
  sourceId: string | null;
}

export interface SyncProgress {
  published: number;
  missed: number;
  pages: number;
}

@Injectable()
export class StoriesRepository {
  constructor(private readonly database: Database) {}

  /** Gives each row by its place in `names`. */
  async read(names: StoryName[], sourceIds: string[]) {
    const { rows, times } = await this.database.lookUp<{
      rows: Record<number, Told> | null;
      times: Record<string, SourceTimes> | null;
    }>(
      'stories',
      `SELECT
         (SELECT json_object_agg(place - 1, told)
          FROM json_array_elements_text($1) WITH ORDINALITY AS name(key, place), LATERAL (
            SELECT told FROM stories
            WHERE source_id = split_part(key, ' ', 1) AND entity = substr(key, strpos(key, ' ') + 1) LIMIT 1) story) AS rows,
         (SELECT json_object_agg(id, json_build_object(
            'createdAt', ${millisecondsOf('created_at')}, 'storiesSince', ${millisecondsOf('stories_since')},
            'formerSyncsSince', (
              SELECT ${millisecondsOf('min(since)')} FROM source_syncs
              WHERE source_id = sources.id AND started_at < stories_since AND stories_since > sources.created_at)))
          FROM sources WHERE id = ANY($2)) AS times`,
      [JSON.stringify(names.map(({ sourceId, entity }) => `${sourceId} ${entity}`)), sourceIds],
    );
    return { rows: rows ?? {}, times: times ?? {} };
  }

  /**
   * One statement, so that a sync's count and the rows that it counts are stored together. A deleted source gets no
   * rows, and a late write by a process that has lost the partition takes no story back.
   */
  async write(rows: (StoryName & { told: Told })[], syncs: Map<string, SyncProgress>): Promise<void> {
    if (rows.length === 0 && syncs.size === 0) return;
    const sourceIds = [...new Set(rows.map(({ sourceId }) => sourceId))];
    await this.database.lookUp(
      'write-stories',
      `WITH counted AS (
         UPDATE source_syncs kept
         SET published = kept.published + given.published, missed = kept.missed + given.missed,
           told_pages = greatest(told_pages, given.pages)
         FROM json_to_recordset($2) AS given(id text, published integer, missed integer, pages integer)
         WHERE kept.id = given.id)
       INSERT INTO stories (source_id, entity, told)
       SELECT * FROM json_to_recordset($1) AS given("sourceId" text, entity text, told json)
       WHERE "sourceId" NOT IN (SELECT id FROM sources WHERE id = ANY($3) AND deleted_at IS NOT NULL)
       ON CONFLICT (source_id, entity) DO UPDATE SET told = excluded.told
       WHERE (excluded.told ->> 'revision')::integer >= (stories.told ->> 'revision')::integer`,
      [JSON.stringify(rows), JSON.stringify([...syncs].map(([id, progress]) => ({ id, ...progress }))), sourceIds],
    );
  }

  async hasErased(): Promise<boolean> {
    const text = 'SELECT min(digest) IS NOT NULL AS found FROM erased_entities';
    return (await this.database.lookUp<{ found: boolean }>('has-erased', text)).found;
  }

  /** Those of some digests that an erasure has left. */
  async erased(digests: string[]): Promise<Map<string, ErasedEntity>> {
    const rows = await this.database.rows<ErasedEntity & { digest: string }>(
      `SELECT digest, ${millisecondsOf('erased_at')} AS "erasedAt",
         (SELECT id FROM sources WHERE id = source_id AND deleted_at IS NULL) AS "sourceId"
       FROM erased_entities WHERE digest = ANY($1)`,
      [digests],
    );
    return new Map(rows.map((row) => [row.digest, row]));
  }

  /** The log's events of some entities, oldest first. */
  async logged(source: Source, ids: string[]): Promise<(LoggedEvent & { id: string })[]> {
    const rows = await this.database.rows<LoggedEvent & { id: string; body: Buffer | null }>(
      `SELECT entity_id AS id, type, store_id AS "storeId", ${millisecondsOf('created_at')} AS "createdAt",
         CASE WHEN erased_at IS NULL AND row_number() OVER (
           PARTITION BY entity_id, split_part(type, '.', 1) ORDER BY seq DESC) <= ${RECENT_EVENTS} THEN body END AS body
       FROM events
       WHERE ${OF_ENTITIES}
       ORDER BY seq`,
      [ids, storesOfSource(source), LOGGED_TYPES, source.id],
    );
    return rows.map(({ body, ...event }) => ({ ...event, data: body ? readEnvelope(body).data : undefined }));
  }
}
