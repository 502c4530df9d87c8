import { Injectable } from '@nestjs/common';
import { readEnvelope } from '#contracts';
import { Database } from '#database';
import { CREATION_TYPES, ENTITY_TYPES, type Logged, type SyncedKind } from '#shops';

/** Webhooks arrive out of order, so an entity's newest state need not be its last event. */
const RECENT_EVENTS = 5;

interface Row {
  entity_id: string;
  type: string;
  created_at: Date;
  erased: boolean;
  body: Buffer | null;
}

/** What the event log knows of a shop's entities. */
@Injectable()
export class HistoryRepository {
  constructor(private readonly database: Database) {}

  /** By entity id. A source that was set up anew takes over what its stores had before. */
  async of(
    source: { id: string; stores: string[] },
    kind: SyncedKind,
    ids: string[],
  ): Promise<Map<string, Logged & { erased: boolean }>> {
    const rows = await this.database.rows<Row>(
      `SELECT entity_id, type, created_at, erased_at IS NOT NULL AS erased,
         CASE WHEN erased_at IS NULL AND (type = $5 OR
           row_number() OVER (PARTITION BY entity_id ORDER BY seq DESC) <= ${RECENT_EVENTS}) THEN body END AS body
       FROM events
       WHERE entity_id = ANY($1) AND store_id = ANY($2) AND type = ANY($3) AND listed
         AND NOT EXISTS (SELECT FROM sources s WHERE s.id = source_id AND s.id <> $4 AND s.deleted_at IS NULL)`,
      [ids, source.stores, ENTITY_TYPES.filter((type) => type.startsWith(kind)), source.id, CREATION_TYPES[kind]],
    );
    const found = new Map<string, Logged & { erased: boolean }>();
    for (const { entity_id, type, created_at, erased, body } of rows) {
      const logged = found.get(entity_id) ?? { types: [], events: [], erased: false };
      found.set(entity_id, logged);
      logged.types.push(type);
      logged.erased ||= erased;
      if (body) logged.events.push({ type, createdAt: created_at.toISOString(), data: readEnvelope(body).data });
    }
    return found;
  }
}
