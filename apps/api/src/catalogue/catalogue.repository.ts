import { Catalogue, type EventTypeDefinition } from '#contracts';
import type { Queryable, StoredEventType } from '#database';

/** The catalogue as Postgres has it now, of one type or of all. */
export async function readCatalogue(database: Queryable, type?: string): Promise<Catalogue> {
  const rows = await database.rows<StoredEventType & { created_at: Date }>(
    'SELECT * FROM event_types WHERE deleted_at IS NULL AND ($1::text IS NULL OR type = $1)',
    [type],
  );
  return new Catalogue(
    new Map(
      rows.map((row) => [`${row.type}@${row.schema_version}`, { ...row, created_at: row.created_at.toISOString() }]),
    ),
  );
}

/** Keeps others from changing a type until the transaction ends. */
export async function lockType(transaction: Queryable, type: string): Promise<void> {
  await transaction.rows(`SELECT pg_advisory_xact_lock(hashtext('cartwire.catalogue'), hashtext($1))`, [type]);
}

export async function saveVersion(
  database: Queryable,
  type: string,
  version: number,
  definition: EventTypeDefinition,
  createdAt: Date,
) {
  await database.rows(
    `INSERT INTO event_types (type, schema_version, definition, created_at) VALUES ($1, $2, $3, $4)
     ON CONFLICT (type, schema_version) DO UPDATE SET definition = $3, created_at = $4, deleted_at = NULL`,
    [type, version, JSON.stringify(definition), createdAt],
  );
}

export async function deleteVersion(database: Queryable, type: string, version: number): Promise<void> {
  await database.rows('UPDATE event_types SET deleted_at = now() WHERE type = $1 AND schema_version = $2', [
    type,
    version,
  ]);
}
