import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Sources1798761600201 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE source_activity (
        source_id text NOT NULL,
        outcome text NOT NULL,
        count bigint NOT NULL,
        last_at timestamptz(3) NOT NULL,
        last_reason text,
        PRIMARY KEY (source_id, outcome)
      ) WITH (fillfactor = 50);

      CREATE TABLE source_syncs (
        id text PRIMARY KEY,
        source_id text NOT NULL REFERENCES sources,
        scheduled boolean NOT NULL,
        since timestamptz(3) NOT NULL,
        kinds text[] NOT NULL,
        status text NOT NULL DEFAULT 'running',
        kind text,
        cursor text,
        remaining integer,
        checked integer NOT NULL DEFAULT 0,
        published integer NOT NULL DEFAULT 0,
        skipped integer NOT NULL DEFAULT 0,
        error text,
        started_at timestamptz(3) NOT NULL DEFAULT now(),
        finished_at timestamptz(3),
        lease uuid,
        leased_until timestamptz NOT NULL DEFAULT '-infinity'
      );
      COMMENT ON COLUMN source_syncs.cursor IS 'Where in "kind" the next page starts';
      CREATE UNIQUE INDEX ON source_syncs (source_id) WHERE status = 'running';
      CREATE INDEX ON source_syncs (source_id, started_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE source_activity, source_syncs');
  }
}
