import type { Queryable } from '#database';
import { readCatalogue, readWritten } from '../catalogue/catalogue.repository.js';
import { badField } from '../http/problem.js';
import type { EndpointRow } from '../storage/entities.js';
import type { TestSend } from './endpoints.schemas.js';

const SAMPLE = '{"object":{"id":"test"}}';

export interface TestData {
  schema_version: number;
  /** JSON text. */
  data: string;
}

/** What a test event is published as. Delivery then converts it for the endpoint, as it does any other. */
export async function testDataFor(
  database: Queryable,
  { options, created_at }: Pick<EndpointRow, 'options' | 'created_at'>,
  { type, schema_version: declared }: TestSend,
  given: string | undefined,
): Promise<TestData> {
  const catalogue = await readCatalogue(database, type);
  const versions = catalogue.versionsOf(type);
  if (declared && versions.length > 0 && declared > versions.length)
    throw badField('schema_version', `must be at most ${versions.length}, the newest of ${type}`);
  if (given !== undefined) {
    const misfit = declared && catalogue.faultOf(type, declared, JSON.parse(given));
    if (misfit) throw badField('data', `does not fit the schema: ${misfit}`);
    return { schema_version: declared ?? 1, data: given };
  }

  const taken = catalogue.versionFor({ ...options, created_at }, type);
  const version = declared ?? Math.max(1, Math.min(taken, versions.length));
  // Only version 1 can lack an example. For an endpoint that takes no other, that of version 2 is converted down.
  const entry = versions
    .slice(version - 1, taken === 1 ? undefined : version)
    .find(({ example }) => example !== undefined);
  if (!entry) return { schema_version: version, data: SAMPLE };
  const [written] = await readWritten(database, [entry]);
  return { schema_version: entry.schema_version, data: written!.example! };
}
