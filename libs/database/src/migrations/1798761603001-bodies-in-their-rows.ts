import type { MigrationInterface, QueryRunner } from 'typeorm';

/**
 * A compressed body stays in its row if that fits a page. Apart from it, each 2 KB of it would be a row and an index
 * entry of their own. Rows that exist stay as they are.
 */
export class BodiesInTheirRows1798761603001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE events ALTER body SET STORAGE MAIN');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE events ALTER body SET STORAGE EXTENDED');
  }
}
