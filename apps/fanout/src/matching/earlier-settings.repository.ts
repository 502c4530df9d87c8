import { endpointOptions, type Endpoint, type Store } from '#contracts';
import { descendsFrom, type Queryable } from '#database';
import type { MatchedSettings } from './matcher.js';

/** SQL: the `fields` that each row of a table had at the version `$1`. */
const asOf = (table: string) => `
  SELECT DISTINCT ON (fields ->> 'id') fields FROM (
    SELECT fields FROM earlier_settings WHERE of_table = '${table}'
    UNION ALL SELECT matching_fields(to_jsonb(t)) FROM ${table} t) states
  WHERE (fields ->> 'version')::bigint <= $1 ORDER BY fields ->> 'id', (fields ->> 'version')::bigint DESC`;

const matchedOptions = endpointOptions.pick({ event_types: true, filter: true });

/**
 * A version is the time of its change. Of one that a restore has undone, the database has all up to the backup, and
 * the changes since the restore are later. If its clock has not reached that version, those may look earlier, so then
 * no row counts as known.
 */
async function lastKnownAt(database: Queryable, version: number): Promise<number> {
  if (await descendsFrom(database, version)) return version;
  const past = await database.rows('SELECT WHERE $1::bigint < extract(epoch FROM now()) * 1000000', [version]);
  return past.length > 0 ? version : -1;
}

/** The settings as they were at a version. Endpoints and stores have only the fields that decide on a match. */
export async function readEarlierSettings(
  database: Queryable,
  version: number,
): Promise<MatchedSettings & { endpoints: Endpoint[] }> {
  const [row] = await database.rows<{ endpoints: Endpoint[] | null; stores: Store[] | null }>(
    `SELECT (SELECT jsonb_agg(fields) FROM (${asOf('endpoints')}) e WHERE fields ->> 'deleted_at' IS NULL) AS endpoints,
       (SELECT jsonb_agg(s.fields || jsonb_strip_nulls(jsonb_build_object('partner_id', a.fields -> 'partner_id')))
        FROM (${asOf('stores')}) s LEFT JOIN (${asOf('accounts')}) a ON a.fields ->> 'id' = s.fields ->> 'account_id'
        WHERE s.fields ->> 'deleted_at' IS NULL) AS stores`,
    [await lastKnownAt(database, version)],
  );
  return {
    version,
    stores: new Map(row!.stores?.map((store) => [store.id, store])),
    endpoints: (row!.endpoints ?? []).map((endpoint) => ({
      ...endpoint,
      ...matchedOptions.parse(endpoint),
      created_at: new Date(endpoint.created_at),
    })),
  };
}
