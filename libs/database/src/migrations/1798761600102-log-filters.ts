import type { MigrationInterface, QueryRunner } from 'typeorm';

/** All are partial: a delivery that succeeds at once, and its event, enter none of them. */
const INDEXES = {
  troubled_by_store: `deliveries (store_id, accepted_at) INCLUDE (endpoint_id, status) WHERE status <> 'delivered'`,
  troubled_by_type: `deliveries (type, accepted_at) WHERE status <> 'delivered'`,
  unusual_status_codes: 'deliveries (status_code, accepted_at) WHERE status_code <> 200',
  failed_by_time: `deliveries (updated_at) WHERE status = 'failed'`,
  erased_events: 'events (erased_at) WHERE erased_at IS NOT NULL',
};

export class LogFilters1798761600102 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const [name, definition] of Object.entries(INDEXES))
      await runner.query(`CREATE INDEX ${name} ON ${definition}`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`DROP INDEX ${Object.keys(INDEXES).join()}`);
  }
}
