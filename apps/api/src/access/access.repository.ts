import { Injectable } from '@nestjs/common';
import type { Scope } from '#contracts';
import { Database, type ApiKey, type Queryable } from '#database';
import { readerFor } from '../changes/change-set.js';
import type { Caller } from './caller.js';
import type { Person } from './oidc/person.js';

export interface SessionRow {
  token_hash: string;
  key_id: string | null;
  person: Person | null;
  /** Set if there is neither a key nor a person. It ties the session to the admin token, so that it ends when that is changed. */
  admin_proof: string | null;
  portal_store_id: string | null;
  expires_at: Date;
}

/** Reads Postgres and not the copy in memory, so that a revoked key stops at once in every API process. */
@Injectable()
export class AccessRepository {
  constructor(private readonly database: Database) {}

  async findKey(column: 'id' | 'token_hash', value: string): Promise<ApiKey | undefined> {
    const [key] = await this.database.rows<ApiKey>(
      `SELECT k.* FROM api_keys k LEFT JOIN endpoints e ON e.id = k.endpoint_id
       WHERE k.${column} = $1 AND k.deleted_at IS NULL AND e.deleted_at IS NULL`,
      [value],
    );
    return key;
  }

  async coveredBy({
    store_ids,
    account_ids,
    partner_id,
  }: Scope): Promise<{ storeIds: string[]; accountIds: string[] }> {
    const [covered] = await this.database.rows<{ storeIds: string[]; accountIds: string[] }>(
      `WITH own AS (SELECT id FROM accounts WHERE deleted_at IS NULL AND (id = ANY($2) OR partner_id = $3))
       SELECT ARRAY(SELECT id FROM own) AS "accountIds", ARRAY(
         SELECT id FROM stores WHERE id = ANY($1) OR partner_id = $3 OR account_id IN (SELECT id FROM own)) AS "storeIds"`,
      [store_ids, account_ids, partner_id],
    );
    return covered!;
  }

  async firstMissing(
    caller: Caller,
    table: 'stores' | 'accounts',
    ids: readonly string[],
  ): Promise<string | undefined> {
    const [missing] = await readerFor(caller, this.database).rows<{ id: string }>(
      `SELECT unnest($1::text[]) AS id EXCEPT SELECT id FROM ${table} WHERE deleted_at IS NULL LIMIT 1`,
      [ids],
    );
    return missing?.id;
  }

  async findSession(tokenHash: string): Promise<SessionRow | undefined> {
    const [session] = await this.database.rows<SessionRow>(
      'SELECT * FROM sessions WHERE token_hash = $1 AND expires_at > now()',
      [tokenHash],
    );
    return session;
  }

  async addSession(session: SessionRow, transaction: Queryable = this.database): Promise<void> {
    const { token_hash, key_id, person, admin_proof, portal_store_id, expires_at } = session;
    await transaction.rows(
      `INSERT INTO sessions (token_hash, key_id, person, admin_proof, portal_store_id, expires_at)
       VALUES ($1, $2, $3, $4, $5, $6)`,
      [token_hash, key_id, person, admin_proof, portal_store_id, expires_at],
    );
  }

  async removeSession(tokenHash: string): Promise<void> {
    await this.database.rows('DELETE FROM sessions WHERE token_hash = $1', [tokenHash]);
  }
}
