import { Injectable } from '@nestjs/common';
import type { Source, SourceOutcome } from '#contracts';
import { Database, type Queryable, openSourceSecrets } from '#database';
import { SecretBox } from '#runtime';
import type { Caller } from '../access/caller.js';
import { runOrDefer, readerFor } from '../changes/change-set.js';
import { Changes } from '../changes/changes.service.js';
import type { Page } from '../http/fields.js';
import { toPage } from '../http/paging.js';
import { conflict, notFound } from '../http/problem.js';
import { Conditions } from '../storage/conditions.js';
import { newestFirst } from '../storage/newest-first.js';
import { claimShop, isOfShop } from './shop-claims.repository.js';
import type { SourceHealthView, SourceQuery } from './sources.schemas.js';

export interface StoredSource extends Source {
  created_at: Date;
  health: Omit<SourceHealthView, 'checked_at'>;
  checked_at: Date | null;
  activity: { [Outcome in SourceOutcome]?: { count: number; last_at: string; last_reason: string | null } } | null;
}
type Row = Omit<StoredSource, 'secrets'> & { secrets: string };

export const healthOf = ({ health, checked_at }: StoredSource): SourceHealthView => ({
  ...health,
  checked_at: checked_at?.toISOString() ?? null,
});

const SELECT = `
  SELECT id, platform, store_id, options, secrets, created_at, checked_at,
    json_build_object('status', coalesce(status, 'ok'), 'problems', coalesce(problems, '[]')) AS health,
    (SELECT json_object_agg(outcome, a) FROM source_activity a WHERE source_id = sources.id) AS activity
  FROM sources LEFT JOIN source_watch ON source_id = id WHERE deleted_at IS NULL`;

/** Every store that the source can reach, as an array. */
const STORES = `array(
  SELECT store_id UNION SELECT value FROM jsonb_each_text(options -> 'store_map') WHERE value IS NOT NULL)`;

/** A source is the caller's only if all of its stores are. */
const visibleTo = ({ storeIds }: Caller) => new Conditions().add(`${STORES} <@ ?::text[]`, storeIds);

@Injectable()
export class SourcesRepository {
  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
    private readonly changes: Changes,
  ) {}

  async list(caller: Caller, { limit, cursor, store_id, uid, api_url }: SourceQuery): Promise<Page<StoredSource>> {
    const where = visibleTo(caller)
      .add(`? = ANY(${STORES})`, store_id)
      .add(isOfShop('?'), api_url)
      .add(`coalesce(options ->> 'uid', id) = ?`, uid);
    const rows = await readerFor(caller, this.database).rows<Row>(
      `${SELECT} AND ${newestFirst(where, 'created_at', { cursor, limit })}`,
      where.values,
    );
    return toPage(
      rows,
      limit,
      (row) => [row.created_at, row.id],
      (row) => this.opened(row),
    );
  }

  /** Those with a problem, the worst first. */
  async unhealthy(caller: Caller, limit: number): Promise<StoredSource[]> {
    const where = visibleTo(caller).add(`status <> 'ok'`);
    const rows = await this.database.rows<Row>(
      `${SELECT} AND ${where.sql} ORDER BY status = 'broken' DESC, created_at DESC LIMIT ${where.param(limit)}`,
      where.values,
    );
    return rows.map((row) => this.opened(row));
  }

  find(caller: Caller, id: string): Promise<StoredSource> {
    return this.one(readerFor(caller, this.database), caller, id, '');
  }

  async add(caller: Caller, source: Source): Promise<void> {
    const { id, platform, store_id, options, secrets } = source;
    await this.changes.inSql(caller, async (transaction) => {
      await claimShop(transaction, source);
      await transaction.rows(
        `INSERT INTO sources (id, platform, store_id, options, secrets, stories_since)
       VALUES ($1, $2, $3, $4, $5, now())`,
        [id, platform, store_id, options, this.box.seal(secrets)],
      );
      return { id };
    });
  }

  /** Stores what `change` makes of the source, which nobody else can change meanwhile. */
  change(caller: Caller, id: string, change: (source: StoredSource) => Source): Promise<void> {
    return this.changes.inSql(caller, async (transaction) => {
      const stored = await this.one(transaction, caller, id, 'FOR NO KEY UPDATE OF sources');
      const source = change(stored);
      const { store_id, options, secrets } = source;
      // They may still be readable with another key, so only a new secret replaces them.
      if (stored.unreadable && secrets.secret === stored.secrets.secret)
        throw conflict(`${stored.unreadable}. Give secret again, with any credentials and load_url.`);
      await claimShop(transaction, source);
      await transaction.rows('UPDATE sources SET store_id = $2, options = $3, secrets = $4 WHERE id = $1', [
        id,
        store_id,
        options,
        this.box.seal(secrets),
      ]);
      if (secrets.secret !== stored.secrets.secret || options.api_url !== stored.options.api_url)
        await transaction.rows('UPDATE source_watch SET renewals = renewals + 1 WHERE source_id = $1', [id]);
    });
  }

  /** The tombstone keeps no secret. */
  async remove(caller: Caller, id: string): Promise<void> {
    await this.changes.inSql(caller, (transaction) =>
      transaction.rows('UPDATE sources SET deleted_at = now(), secrets = $2 WHERE id = $1', [
        id,
        this.box.seal({ secret: '' }),
      ]),
    );
    // Apart from the update, which holds the lock that every change of settings needs.
    await runOrDefer(caller, 'afterCommit', () =>
      this.database.rows(
        'WITH loads AS (DELETE FROM source_loads WHERE source_id = $1) DELETE FROM stories WHERE source_id = $1',
        [id],
      ),
    );
  }

  private async one(from: Queryable, caller: Caller, id: string, lock: string): Promise<StoredSource> {
    const where = visibleTo(caller).add('id = ?', id);
    const [row] = await from.rows<Row>(`${SELECT} AND ${where.sql} ${lock}`, where.values);
    if (!row) throw notFound('source', id);
    return this.opened(row);
  }

  private opened(row: Row): StoredSource {
    return { ...row, ...openSourceSecrets(this.box, row.secrets) };
  }
}
