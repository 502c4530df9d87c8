import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Backlog1798761600003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE backlog (
        place bigint GENERATED ALWAYS AS IDENTITY,
        accepted_at timestamptz(3) NOT NULL,
        held_at timestamptz(3) NOT NULL DEFAULT now(),
        due_at timestamptz(3),
        sequence bigint NOT NULL,
        topic_offset bigint NOT NULL,
        topic_partition integer NOT NULL,
        failures integer NOT NULL,
        ordered boolean NOT NULL,
        endpoint_id text COLLATE "C" NOT NULL,
        event_id text COLLATE "C" NOT NULL,
        type text NOT NULL,
        store_id text COLLATE "C" NOT NULL,
        entity text COLLATE "C" NOT NULL,
        source_id text,
        traceparent text NOT NULL,
        body bytea NOT NULL,
        PRIMARY KEY (endpoint_id, accepted_at, event_id)
      ) WITH (autovacuum_vacuum_scale_factor = 0.05);
      COMMENT ON COLUMN backlog.due_at IS
        'Null behind an earlier event of its entity; the year 9999 while its store is paused; '
        'infinity for a dead-lettered event that its entity waits for';
      CREATE INDEX ON backlog (endpoint_id, due_at, place) WHERE due_at IS NOT NULL;
      CREATE INDEX ON backlog (endpoint_id, entity, place) WHERE ordered;
      CREATE INDEX ON backlog (store_id, accepted_at) WHERE due_at = '9999-01-01Z';

      CREATE TABLE entity_positions (
        accepted_at timestamptz(3) NOT NULL,
        topic_offset bigint NOT NULL,
        endpoint_id text COLLATE "C" NOT NULL,
        entity text COLLATE "C" NOT NULL,
        PRIMARY KEY (endpoint_id, entity)
      ) WITH (fillfactor = 70);
      COMMENT ON TABLE entity_positions IS 'The last settled event of each entity of an ordered endpoint';

      CREATE TABLE endpoint_health (
        endpoint_id text COLLATE "C" PRIMARY KEY REFERENCES endpoints,
        failing_since timestamptz(3),
        breaker_open boolean NOT NULL
      );

      CREATE TABLE notices (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        type text NOT NULL,
        endpoint_id text COLLATE "C" NOT NULL REFERENCES endpoints,
        details jsonb NOT NULL,
        created_at timestamptz(3) NOT NULL DEFAULT now(),
        published_at timestamptz(3),
        mailed_at timestamptz(3)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE backlog, entity_positions, endpoint_health, notices');
  }
}
