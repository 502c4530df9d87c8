import type { MigrationInterface, QueryRunner } from 'typeorm';

const announceWith = (statements: string) => `
  CREATE OR REPLACE FUNCTION announce_settings() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    ${statements};
    NOTIFY settings;
    RETURN NEW;
  END $$`;

/** A counter would give its numbers out again after a restore. A version is now the time of its change, in microseconds. */
export class UniqueVersions1798761603201 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE earlier_versions (
        version bigint PRIMARY KEY,
        replaced_at timestamptz(3) NOT NULL DEFAULT now()
      );
      COMMENT ON TABLE earlier_versions IS
        'The versions of the settings that led to the present one. Those that a restore has undone are not among them';

      ${announceWith(`
        INSERT INTO earlier_versions (version) VALUES (OLD.version) ON CONFLICT DO NOTHING;
        NEW.version := greatest(OLD.version + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint)`)}
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`${announceWith('NEW.version := OLD.version + 1')}; DROP TABLE earlier_versions`);
  }
}
