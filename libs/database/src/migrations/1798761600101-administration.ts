import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Administration1798761600101 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE sessions (
        token_hash text PRIMARY KEY,
        key_id text REFERENCES api_keys,
        admin_proof text CHECK ((admin_proof IS NULL) <> (key_id IS NULL)),
        portal_store_id text REFERENCES stores,
        expires_at timestamptz(3) NOT NULL
      );

      CREATE TABLE changes (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        at timestamptz(3) NOT NULL DEFAULT now(),
        key_id text,
        actor text NOT NULL,
        address text NOT NULL,
        action text NOT NULL,
        target_id text,
        fields jsonb NOT NULL
      );
      CREATE INDEX ON changes USING hash (target_id);

      CREATE TABLE jobs (
        id text COLLATE "C" PRIMARY KEY,
        kind text NOT NULL,
        status text NOT NULL DEFAULT 'running',
        actor text NOT NULL,
        store_ids text[],
        endpoint_id text,
        work jsonb,
        position jsonb,
        per_second integer NOT NULL,
        total bigint NOT NULL,
        processed bigint NOT NULL DEFAULT 0,
        affected bigint NOT NULL DEFAULT 0,
        error text,
        created_at timestamptz(3) NOT NULL DEFAULT now(),
        due_at timestamptz NOT NULL DEFAULT now(),
        finished_at timestamptz(3)
      );
      COMMENT ON COLUMN jobs.work IS 'What it has to do. Cleared when it ends, since that of an erasure names a person';
      CREATE INDEX ON jobs (created_at, id);
      CREATE INDEX ON jobs (due_at) WHERE status = 'running';

      CREATE TABLE rejected (
        id text COLLATE "C" PRIMARY KEY,
        rejected_at timestamptz(3) NOT NULL,
        resubmitted_at timestamptz(3),
        erased_at timestamptz(3),
        truncated boolean NOT NULL,
        code text COLLATE "C" NOT NULL,
        reason text NOT NULL,
        origin jsonb,
        source_id text COLLATE "C",
        store_id text COLLATE "C",
        headers json NOT NULL,
        value bytea NOT NULL
      );
      CREATE INDEX ON rejected (rejected_at, id);
      CREATE INDEX ON rejected (code, rejected_at);
      CREATE INDEX ON rejected (store_id, rejected_at);
      CREATE INDEX ON rejected (source_id, rejected_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE sessions, changes, jobs, rejected');
  }
}
