import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Uids1798761602501 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    // A file names a thing that has no uid by its id, so no other thing may have that as its uid.
    for (const table of ['endpoints', 'sources'])
      await runner.query(
        `CREATE UNIQUE INDEX ${table}_uid ON ${table} (coalesce(options ->> 'uid', id)) WHERE deleted_at IS NULL`,
      );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX endpoints_uid, sources_uid');
  }
}
