import type { MigrationInterface, QueryRunner } from 'typeorm';

export class RecentOrders1798761602101 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX stories_of_orders;
      ALTER TABLE stories ADD changed_on bigint GENERATED ALWAYS AS (
        CASE WHEN entity LIKE 'order/%' THEN (told ->> 'time')::bigint / 86400000 END) STORED;
      COMMENT ON COLUMN stories.changed_on IS
        'Of an order: the day of its last change, since 1970. A finer time would make every write change the index';
      CREATE INDEX stories_of_orders ON stories (source_id, changed_on) WHERE changed_on IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE stories DROP changed_on;
      CREATE INDEX stories_of_orders ON stories (source_id, created_at) WHERE entity LIKE 'order/%';
    `);
  }
}
