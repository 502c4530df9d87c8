import type { MigrationInterface, QueryRunner } from 'typeorm';

const COLUMNS = ['id', 'type', 'store_id', 'entity_id', 'source_id', 'traceparent', 'endpoint_ids', 'unfiltered_ids'];

const storing = (storage: string) =>
  `ALTER TABLE events ${COLUMNS.map((column) => `ALTER ${column} SET STORAGE ${storage}`).join()}`;

/**
 * Postgres moves every `EXTENDED` value out of a large row before it compresses a `MAIN` one. With only the body
 * `MAIN`, an event of over 2 KB would lose its id, trace and endpoints to rows of their own.
 */
export class EventsWholeInTheirRows1798761603601 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(storing('MAIN'));
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(storing('EXTENDED'));
  }
}
