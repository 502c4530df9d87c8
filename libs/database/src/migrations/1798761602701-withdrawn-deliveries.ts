import type { MigrationInterface, QueryRunner } from 'typeorm';

export class WithdrawnDeliveries1798761602701 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE endpoints RENAME retries_withdrawn_until TO withdrawn_through;
      COMMENT ON COLUMN endpoints.withdrawn_through IS
        'The delivery of an event that was accepted by this time, in milliseconds, may have been replayed or discarded';
      UPDATE endpoints SET withdrawn_through = extract(epoch FROM now()) * 1000 WHERE withdrawn_through > 0;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      UPDATE endpoints SET withdrawn_through = extract(epoch FROM now() + interval '15 hours') * 1000;
      ALTER TABLE endpoints RENAME withdrawn_through TO retries_withdrawn_until;
    `);
  }
}
