import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CheckedIncarnation1798761603602 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE checked_incarnation (name text);
      COMMENT ON TABLE checked_incarnation IS
        'One row: the start of Postgres since which the log is known to have caught up. Null until delivery has run';
      INSERT INTO checked_incarnation VALUES (NULL);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE checked_incarnation');
  }
}
