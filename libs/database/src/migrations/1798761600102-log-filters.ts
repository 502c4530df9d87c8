import type { MigrationInterface, QueryRunner } from 'typeorm';

/** All are partial: a delivery that succeeds at once, and its event, enter none of them. */
const INDEXES = {
  troubled_by_store: `deliveries (store_id, accepted_at) INCLUDE (endpoint_id, status) WHERE status <> 'delivered'`,
  troubled_by_type: `deliveries (type, accepted_at) WHERE status <> 'delivered'`,
  unusual_status_codes: 'deliveries (status_code, accepted_at) WHERE status_code <> 200',
  unanswered: `deliveries (accepted_at) WHERE status_code IS NULL AND status IN ('failed', 'retrying')`,
  failed_by_time: `deliveries (updated_at) WHERE status = 'failed'`,
  erased_events: 'events (erased_at) WHERE erased_at IS NOT NULL',
};

export class LogFilters1798761600102 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [name, definition] of Object.entries(INDEXES))
      await runner.query(`CREATE INDEX ${name} ON ${definition}`);
    await runner.query(`
      CREATE TABLE event_hours (LIKE event_marks INCLUDING INDEXES) WITH (fillfactor = 50);
      COMMENT ON TABLE event_hours IS 'event_marks by the hour, so that a search over a month reads few of them';
      CREATE FUNCTION mark_hour() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        INSERT INTO event_hours AS h VALUES (date_bin('1 hour', NEW.created_from, 'epoch'), NEW.first_seq, NEW.last_seq)
        ON CONFLICT (created_from) DO UPDATE
          SET first_seq = least(h.first_seq, NEW.first_seq), last_seq = greatest(h.last_seq, NEW.last_seq);
        RETURN NULL;
      END $$;
      CREATE TRIGGER mark_hour AFTER INSERT OR UPDATE ON event_marks FOR EACH ROW EXECUTE FUNCTION mark_hour();
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(
      `DROP INDEX ${Object.keys(INDEXES).join()}; DROP FUNCTION mark_hour CASCADE; DROP TABLE event_hours`,
    );
  }
}
