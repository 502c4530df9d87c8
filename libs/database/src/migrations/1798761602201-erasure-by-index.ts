import type { MigrationInterface, QueryRunner } from 'typeorm';

const MAY_NAME_SOMEBODY = `steps @? '$[*] ? (${['attempt.response', 'attempt.request_body', 'error']
  .map((text) => `@.${text} like_regex "@|%40|&#|u0040|customer" flag "i"`)
  .join(' || ')})'`;

export class ErasureByIndex1798761602201 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE erasure_key (id boolean PRIMARY KEY DEFAULT true CHECK (id), secrets text NOT NULL);
      COMMENT ON TABLE erasure_key IS 'Sealed. It keys the digests in erased_entities';
      ALTER TABLE erased_entities ADD version bigint NOT NULL DEFAULT 0;
      COMMENT ON COLUMN erased_entities.version IS 'Of the settings, by which services keep their copies current';
      CREATE INDEX ON erased_entities (version);
      DELETE FROM erasures WHERE target = 'entity';

      TRUNCATE search_segments CASCADE;
      ALTER TABLE search_segments ADD terms_version smallint NOT NULL;
      COMMENT ON COLUMN search_segments.terms_version IS 'It has no default, so that an audit that knows fewer terms adds no segment';

      CREATE INDEX personal_exchanges ON deliveries (accepted_at, event_id) WHERE ${MAY_NAME_SOMEBODY};
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX personal_exchanges;
      ALTER TABLE search_segments DROP terms_version;
      ALTER TABLE erased_entities DROP version;
      DROP TABLE erasure_key;
    `);
  }
}
