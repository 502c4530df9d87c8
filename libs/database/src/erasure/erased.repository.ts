import { millisecondsOf, timeOf } from '../bulk.js';
import type { Queryable } from '../database.js';

export interface ErasedRow {
  digest: string;
  /** In milliseconds. */
  erased_at: number;
  /** Null where any source of the store may have it. */
  source_id: string | null;
}

const COLUMNS = `digest, ${millisecondsOf('erased_at')} AS erased_at, source_id`;
/** An unkeyed digest is all hexadecimal. */
const UNKEYED = `SELECT digest FROM erased_entities WHERE digest < 'g'`;

/** It raises the version of the settings, so fanout knows of these before its next batch. */
export async function addErased(database: Queryable, rows: readonly ErasedRow[]): Promise<void> {
  if (rows.length === 0) return;
  await database.rows(
    `WITH stamp AS (UPDATE installation SET version = version RETURNING version)
     INSERT INTO erased_entities AS kept (digest, source_id, erased_at, version)
     SELECT digest, CASE WHEN count(source_id) = count(*) AND min(source_id) = max(source_id) THEN min(source_id) END,
       ${timeOf('max(erased_at)')}, (SELECT version FROM stamp)
     FROM json_to_recordset($1) AS r(digest text, erased_at float8, source_id text) GROUP BY digest
     ON CONFLICT (digest) DO UPDATE
     SET erased_at = greatest(kept.erased_at, excluded.erased_at), version = excluded.version,
       source_id = CASE WHEN kept.source_id = excluded.source_id THEN kept.source_id END`,
    [JSON.stringify(rows)],
  );
}

export const erasedAfter = (database: Queryable, version: number): Promise<ErasedRow[]> =>
  database.rows(`SELECT ${COLUMNS} FROM erased_entities WHERE version > $1`, [version]);

export const hasUnkeyed = async (database: Queryable): Promise<boolean> =>
  (await database.rows(`${UNKEYED} ORDER BY digest LIMIT 1`)).length > 0;

export const takeUnkeyed = (transaction: Queryable): Promise<ErasedRow[]> =>
  transaction.rows(`DELETE FROM erased_entities WHERE digest IN (${UNKEYED} LIMIT 5000) RETURNING ${COLUMNS}`);

/** Gives the sealed key, which is the offered one unless there is one already. */
export async function keepErasureKey(database: Queryable, offered: string): Promise<string> {
  await database.rows('INSERT INTO erasure_key (secrets) VALUES ($1) ON CONFLICT DO NOTHING', [offered]);
  return (await database.rows<{ secrets: string }>('SELECT secrets FROM erasure_key'))[0]!.secrets;
}
