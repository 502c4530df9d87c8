import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Notices1798761600301 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE notices ADD mailed_to text[] NOT NULL DEFAULT '{}';
      COMMENT ON COLUMN notices.mailed_to IS 'Recipients that are done with, while others are still being tried';
      CREATE INDEX notices_unpublished ON notices (id) WHERE published_at IS NULL;
      CREATE INDEX notices_unmailed ON notices (id) WHERE mailed_at IS NULL;
      CREATE INDEX notices_by_endpoint ON notices (endpoint_id, created_at);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX notices_unpublished, notices_unmailed, notices_by_endpoint;
      ALTER TABLE notices DROP mailed_to;
    `);
  }
}
