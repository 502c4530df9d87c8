import type { MigrationInterface, QueryRunner } from 'typeorm';

export class SegmentParts1798761604101 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE search_segments ADD parts jsonb;
      COMMENT ON COLUMN search_segments.parts IS 'Its ranges of seq, each with its span of accepted_at in ms. Null counts as one part';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE search_segments DROP parts');
  }
}
