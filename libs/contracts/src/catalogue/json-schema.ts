import { Ajv, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';

/** Gives the first way in which `data` does not fit, or undefined. */
export type SchemaCheck = (data: unknown) => string | undefined;

function describe({ errors }: ValidateFunction): string {
  const { instancePath, message, params } = errors![0]!;
  const extra = (params as { additionalProperty?: string }).additionalProperty;
  return `data${instancePath.replaceAll('/', '.')} ${message}${extra === undefined ? '' : ` ("${extra}")`}`;
}

/**
 * Reads JSON Schema 2020-12, or draft 7 if `$schema` says so. Remote `$ref`s are never fetched. It throws for a bad
 * schema. That check takes the thread for tens of milliseconds, so skip it for one that `isChecked` already.
 */
export function compileSchema(schema: Record<string, unknown>, { isChecked = false } = {}): SchemaCheck {
  const options: Options = { strict: false, logger: false, validateSchema: !isChecked };
  // An instance of its own: two versions of a type often have the same `$id`.
  const ajv = String(schema.$schema).includes('draft-07') ? new Ajv(options) : new Ajv2020(options);
  if (schema.$async) throw new Error('"$async" is not JSON Schema');
  const validate = formats.default(ajv).compile(schema);
  return (data) => (validate(data) ? undefined : describe(validate));
}
