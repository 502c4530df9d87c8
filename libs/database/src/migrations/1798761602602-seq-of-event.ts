import type { MigrationInterface, QueryRunner } from 'typeorm';

export class SeqOfEvent1798761602602 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE FUNCTION seq_of_event(text, timestamptz) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
        BEGIN RETURN (SELECT seq FROM events WHERE (id, accepted_at) = ($1, $2)); END $$;
      COMMENT ON FUNCTION seq_of_event IS 'For a query that seldom needs it, and so need not plan for every day of the log';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION seq_of_event');
  }
}
