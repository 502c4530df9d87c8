import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Log1798761600002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE SEQUENCE event_seq;
      CREATE TABLE events (
        accepted_at timestamptz(3) NOT NULL,
        created_at timestamptz(3) NOT NULL,
        seq bigint NOT NULL,
        topic_offset bigint NOT NULL,
        topic_partition integer NOT NULL,
        fingerprint integer NOT NULL,
        listed boolean NOT NULL,
        id text COLLATE "C" NOT NULL,
        type text COLLATE "C" NOT NULL,
        store_id text COLLATE "C" NOT NULL,
        entity_id text COLLATE "C" NOT NULL,
        source_id text,
        traceparent text NOT NULL,
        endpoint_ids text[] NOT NULL,
        erased_at timestamptz(3),
        body bytea NOT NULL,
        PRIMARY KEY (id, accepted_at)
      ) PARTITION BY RANGE (accepted_at);
      COMMENT ON COLUMN events.seq IS 'Rises in the order of commits';
      COMMENT ON COLUMN events.listed IS 'False for a test send, and for a repeat that was delivered in doubt';
      CREATE INDEX ON events (seq);
      CREATE INDEX ON events (store_id, seq);
      CREATE INDEX ON events (type, seq);
      CREATE INDEX ON events (entity_id);

      CREATE TABLE event_marks (
        created_from timestamptz PRIMARY KEY,
        first_seq bigint NOT NULL,
        last_seq bigint NOT NULL
      );
      COMMENT ON TABLE event_marks IS 'For each 10 s of created_at, the range of seq that holds its events';

      CREATE TABLE deliveries (
        accepted_at timestamptz(3) NOT NULL,
        updated_at timestamptz(3) NOT NULL,
        sequence bigint NOT NULL,
        status_code smallint,
        event_id text COLLATE "C" NOT NULL,
        endpoint_id text COLLATE "C" NOT NULL,
        type text COLLATE "C" NOT NULL,
        store_id text COLLATE "C" NOT NULL,
        status text COLLATE "C" NOT NULL,
        steps jsonb NOT NULL,
        PRIMARY KEY (accepted_at, event_id, endpoint_id)
      ) PARTITION BY RANGE (accepted_at);
      COMMENT ON COLUMN deliveries.steps IS 'Every change of state and every attempt, in the order they were logged';
      COMMENT ON COLUMN deliveries.status_code IS 'Of the last attempt';
      CREATE INDEX ON deliveries (endpoint_id, accepted_at);
      CREATE INDEX ON deliveries (status, accepted_at) WHERE status <> 'delivered';
      CREATE INDEX ON deliveries (endpoint_id, status, accepted_at) WHERE status <> 'delivered';

      CREATE VIEW attempts AS
      SELECT accepted_at, event_id, endpoint_id, sent.*
      FROM deliveries, LATERAL (
        SELECT row_number() OVER (ORDER BY step.at, step.sequence) AS number,
          to_timestamp(step.at / 1000.0) AS attempted_at, attempt.*
        FROM jsonb_to_recordset(steps) AS step(at bigint, sequence bigint, attempt jsonb),
          jsonb_to_record(step.attempt) AS attempt(url text, status_code integer, latency_ms integer, error text, response text)
        WHERE step.attempt IS NOT NULL
      ) sent;

      CREATE TABLE delivery_stats (
        grain text COLLATE "C" NOT NULL CHECK (grain IN ('minute', 'hour')),
        endpoint_id text COLLATE "C" NOT NULL,
        bucket timestamptz NOT NULL,
        succeeded bigint NOT NULL,
        failed bigint NOT NULL,
        dead_lettered bigint NOT NULL,
        latency_ms_sum bigint NOT NULL,
        latency_ms_max integer NOT NULL,
        PRIMARY KEY (grain, endpoint_id, bucket)
      ) WITH (fillfactor = 70);
      COMMENT ON TABLE delivery_stats IS 'Attempts by outcome, for charts. The endpoint * is the sum of all';
      CREATE INDEX ON delivery_stats (grain, bucket);

      -- Attaching a finished table does not block the parent's readers and writers, as PARTITION OF would.
      CREATE FUNCTION ensure_log_day(day date) RETURNS void LANGUAGE plpgsql SET timezone = 'UTC' AS $$
      DECLARE
        parent text;
        child text;
      BEGIN
        PERFORM pg_advisory_xact_lock(hashtext('cartwire.partitions'));
        FOREACH parent IN ARRAY ARRAY['events', 'deliveries'] LOOP
          child := parent || to_char(day, '_YYYYMMDD');
          CONTINUE WHEN EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema AND tablename = child);
          EXECUTE format('CREATE TABLE %I (LIKE %I INCLUDING ALL)', child, parent);
          EXECUTE format('ALTER TABLE %I ATTACH PARTITION %I FOR VALUES FROM (%L) TO (%L)',
            parent, child, day::timestamptz, (day + 1)::timestamptz);
        END LOOP;
      END $$;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP VIEW attempts;
      DROP TABLE events, event_marks, deliveries, delivery_stats;
      DROP SEQUENCE event_seq;
      DROP FUNCTION ensure_log_day;
    `);
  }
}
