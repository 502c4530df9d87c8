import type { Endpoint, EndpointStatus, Role, Scope, Source, Store } from '#contracts';
import type { Database, Queryable } from '../database.js';

export interface ApiKey extends Scope {
  id: string;
  name: string;
  role: Role;
  token_hash: string;
  /** Set on a key that reads only one endpoint's events. */
  endpoint_id: string | null;
  /** Text in the copy of the settings, which is read as JSON. */
  expires_at: Date | string | null;
}

export interface StoredEventType {
  type: string;
  schema_version: number;
  definition: unknown;
}

type Rows<Row> = (Row & { created_at: string; deleted_at: string | null })[] | null;

export interface SettingsChanges {
  version: number;
  paused: boolean;
  partitions: Record<string, number>;
  stores: Rows<Store>;
  keys: Rows<ApiKey>;
  endpoints: Rows<
    Scope &
      Pick<Endpoint, 'id' | 'url'> & {
        status: EndpointStatus;
        options: unknown;
        secrets: string;
        enabled_at: string;
        withdrawn_through: number;
      }
  >;
  sources: Rows<Omit<Source, 'secrets'> & { secrets: string }>;
  event_types: Rows<StoredEventType>;
}

/** `time` is Postgres's, in milliseconds. */
export const readSettingsVersion = (database: Database): Promise<{ version: number; time: number }> =>
  database.lookUp(
    'settings-version',
    'SELECT version, (extract(epoch FROM clock_timestamp()) * 1000)::float8 AS time FROM installation',
  );

/**
 * Whether the present settings grew out of a version, so that only what changed after it is new. That is not so for
 * one that a restore has undone, and is not known of one that was replaced long ago.
 */
export async function descendsFrom(database: Queryable, version: number): Promise<boolean> {
  const found = await database.rows(
    'SELECT FROM installation WHERE version = $1 UNION ALL SELECT FROM earlier_versions WHERE version = $1',
    [version],
  );
  return found.length > 0;
}

/** SQL: whether all tables of the settings are filled. A dump's triggers are restored after their tables' rows. */
const IS_COMPLETE = `NOT EXISTS (
  SELECT FROM unnest('{accounts,stores,api_keys,endpoints,sources,event_types}'::regclass[]) t(id)
  WHERE NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t.id AND tgname = 'stamp'))`;

/** One statement, so that the rows and the version come from one snapshot. */
export async function readSettingsChanges(database: Queryable, after: number): Promise<SettingsChanges> {
  const [changes] = await database.rows<SettingsChanges>(
    `SELECT version, paused, partitions,
       (SELECT json_agg(changed) FROM (
          SELECT s.id, s.name, s.account_id, coalesce(a.partner_id, s.partner_id) AS partner_id, s.paused,
            s.notify_emails, s.deleted_at
          FROM stores s LEFT JOIN accounts a ON a.id = s.account_id
          WHERE s.version > $1 OR a.version > $1) changed) AS stores,
       (SELECT json_agg(k) FROM api_keys k WHERE k.version > $1) AS keys,
       (SELECT json_agg(e) FROM endpoints e WHERE e.version > $1) AS endpoints,
       (SELECT json_agg(s) FROM sources s WHERE s.version > $1) AS sources,
       (SELECT json_agg(t) FROM event_types t WHERE t.version > $1) AS event_types
     FROM installation WHERE ${IS_COMPLETE}`,
    [after],
  );
  if (!changes) throw new Error('the database is still being restored');
  return changes;
}
