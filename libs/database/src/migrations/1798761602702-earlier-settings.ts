import type { MigrationInterface, QueryRunner } from 'typeorm';

const MATCHED_BY = ['endpoints', 'stores', 'accounts'];

export class EarlierSettings1798761602702 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE earlier_settings (
        replaced_at timestamptz(3) NOT NULL DEFAULT now(),
        of_table text NOT NULL,
        fields jsonb NOT NULL
      );
      COMMENT ON TABLE earlier_settings IS
        'What decided on matches in a row before it was changed, for as long as Kafka may hold events matched under it';

      CREATE FUNCTION matching_fields(whole jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
        SELECT jsonb_object_agg(key, value) FROM jsonb_each(whole || coalesce(whole -> 'options', '{}'))
        WHERE key IN ('id', 'version', 'created_at', 'deleted_at', 'event_types', 'filter', 'store_ids', 'account_ids',
          'account_id', 'partner_id') $$;

      CREATE FUNCTION keep_earlier_settings() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        INSERT INTO earlier_settings (of_table, fields) VALUES (TG_TABLE_NAME, matching_fields(to_jsonb(OLD)));
        RETURN NULL;
      END $$;
    `);
    for (const table of MATCHED_BY)
      await runner.query(
        `CREATE TRIGGER keep_earlier AFTER UPDATE ON ${table} FOR EACH ROW EXECUTE FUNCTION keep_earlier_settings()`,
      );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP FUNCTION keep_earlier_settings, matching_fields CASCADE; DROP TABLE earlier_settings');
  }
}
