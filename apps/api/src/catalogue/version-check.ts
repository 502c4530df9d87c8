import {
  compileSchema,
  DEFAULT_STORE_ID,
  eventIdFor,
  writeEnvelope,
  type Catalogue,
  type EventTypeDefinition,
} from '#contracts';
import { describeError } from '#runtime';
import { downgradeFault, shapeFor } from '#webhook';
import { badField } from '../http/problem.js';

const SCHEMA_BYTES = 64 * 1024;

function asFaultOf<Result>(field: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw badField(field, describeError(error));
  }
}

export function checkDefinition(version: number, { schema, example, downgrade }: EventTypeDefinition): void {
  if (JSON.stringify(schema).length > SCHEMA_BYTES) throw badField('schema', `must be at most ${SCHEMA_BYTES} bytes`);
  const check = asFaultOf('schema', () => compileSchema(schema));
  // A schema that refers to itself without end compiles, and fails only when it is run.
  const misfit = asFaultOf('schema', () => check(example ?? {}));
  if (misfit && example !== undefined) throw badField('example', misfit);

  if (version === 1 && downgrade) throw badField('downgrade', 'cannot be given for version 1');
  if (version > 1 && !downgrade)
    throw badField('downgrade', `must list the steps back to version ${version - 1}; give [] if none are needed`);
  if (version > 1 && example === undefined)
    throw badField('example', 'is needed from version 2 on, to try the downgrade');
  downgrade?.forEach((step, place) => {
    const fault = downgradeFault(step);
    if (fault) throw badField(`downgrade[${place}]`, fault);
  });
}

/** Takes the example down to version 1 as a delivery would, so that a wrong downgrade is found before any event. */
export function tryDowngrade(catalogue: Catalogue, type: string, version: number, example: unknown): void {
  const now = new Date();
  const head = {
    id: eventIdFor(DEFAULT_STORE_ID, type),
    type,
    schema_version: version,
    store_id: DEFAULT_STORE_ID,
    created_at: now.toISOString(),
  };
  const oldest = { schema_versions: { [type]: 1 }, withheld_fields: [], platform_object: false, created_at: now };
  asFaultOf('downgrade', () => shapeFor(oldest, catalogue, type, writeEnvelope(head, JSON.stringify(example))));
}
