import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Tables that services copy into memory. A row is never deleted from them: `deleted_at` is its tombstone. */
const VERSIONED = ['stores', 'accounts', 'api_keys', 'endpoints', 'sources', 'event_types'];

export class Settings1798761600001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE installation (
        singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
        version bigint NOT NULL DEFAULT 0,
        paused boolean NOT NULL DEFAULT false,
        partitions jsonb NOT NULL DEFAULT '{}'
      );
      INSERT INTO installation DEFAULT VALUES;

      CREATE FUNCTION announce_settings() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        NEW.version := OLD.version + 1;
        NOTIFY settings;
        RETURN NEW;
      END $$;
      CREATE TRIGGER announce BEFORE UPDATE ON installation FOR EACH ROW EXECUTE FUNCTION announce_settings();

      -- The lock on the one row makes versions rise in the order of commits.
      CREATE FUNCTION stamp_version() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        UPDATE installation SET version = version RETURNING version INTO NEW.version;
        RETURN NEW;
      END $$;

      CREATE TABLE accounts (
        id text PRIMARY KEY,
        name text NOT NULL,
        partner_id text
      );
      CREATE TABLE stores (
        id text PRIMARY KEY,
        name text NOT NULL,
        account_id text REFERENCES accounts,
        partner_id text CHECK (partner_id IS NULL OR account_id IS NULL),
        paused boolean NOT NULL DEFAULT false,
        notify_emails text[] NOT NULL DEFAULT '{}'
      );
      CREATE TABLE api_keys (
        id text PRIMARY KEY,
        name text NOT NULL,
        role text NOT NULL,
        token_hash text NOT NULL UNIQUE,
        token_hint text NOT NULL,
        store_ids text[],
        account_ids text[],
        partner_id text,
        endpoint_id text
      );
      CREATE TABLE endpoints (
        id text COLLATE "C" PRIMARY KEY,
        url text NOT NULL,
        status text NOT NULL DEFAULT 'active',
        disabled_reason text,
        store_ids text[],
        account_ids text[],
        partner_id text,
        options jsonb NOT NULL,
        secrets text NOT NULL,
        enabled_at timestamptz(3) NOT NULL DEFAULT now()
      );
      CREATE TABLE sources (
        id text PRIMARY KEY,
        platform text NOT NULL,
        store_id text NOT NULL REFERENCES stores,
        options jsonb NOT NULL,
        secrets text NOT NULL
      );
      CREATE TABLE event_types (
        type text NOT NULL,
        schema_version integer NOT NULL,
        definition json NOT NULL,
        PRIMARY KEY (type, schema_version)
      );
    `);
    for (const table of VERSIONED)
      await runner.query(`
        ALTER TABLE ${table}
          ADD created_at timestamptz(3) NOT NULL DEFAULT now(),
          ADD deleted_at timestamptz(3),
          ADD version bigint NOT NULL DEFAULT 0;
        CREATE INDEX ON ${table} (version);
        CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON ${table} FOR EACH ROW EXECUTE FUNCTION stamp_version();
      `);
    await runner.query(`INSERT INTO stores (id, name) VALUES ('default', 'Default store')`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`DROP TABLE ${VERSIONED.join()}, installation; DROP FUNCTION stamp_version, announce_settings`);
  }
}
