import {
  hasPlatformObject,
  readEnvelope,
  writeEnvelope,
  type Catalogue,
  type Endpoint,
  type EnvelopeHead,
} from '#contracts';
import { OverBudgetError, withinBudget } from './budget.js';
import { downgrade } from './downgrade.js';
import { summaryOf } from './expression.js';
import { removeFields } from './fields.js';

export type Shaping = Pick<Endpoint, 'schema_versions' | 'withheld_fields' | 'platform_object' | 'created_at'>;

/** An event cannot be turned into what an endpoint may see. */
export class ShapeError extends Error {
  /** The work was stopped at its budget of steps. */
  readonly overBudget: boolean;

  constructor(task: string, cause: unknown) {
    super(`cannot ${task}: ${summaryOf(cause)}`);
    this.overBudget = cause instanceof OverBudgetError;
  }
}

function stepDown(catalogue: Catalogue, head: EnvelopeHead, data: string): string {
  const { type, schema_version: from } = head;
  try {
    const steps = catalogue.downgradeOf(type, from);
    if (!steps) throw new Error(`version ${from} is not in the catalogue`);
    const older = downgrade(data, steps, () => ({ ...head, data: JSON.parse(data) as unknown }));
    // The older version may have been withdrawn as well, and is then only a stop on the way down.
    const fault = catalogue.find(type, from - 1) && catalogue.faultOf(type, from - 1, JSON.parse(older));
    if (fault) throw new Error(fault);
    return older;
  } catch (error) {
    throw new ShapeError(`turn ${type} version ${from} into version ${from - 1}`, error);
  }
}

function withhold(data: string, paths: readonly string[]): string {
  try {
    return withinBudget(() => removeFields(data, paths));
  } catch (error) {
    throw new ShapeError('remove the withheld fields', error);
  }
}

/**
 * An envelope as one endpoint may see it: in its version, without its withheld fields. Where nothing applies it is
 * `body` itself, unread. Throws a {@link ShapeError} sooner than give an endpoint a shape that it does not expect.
 */
export function shapeFor(endpoint: Shaping, catalogue: Catalogue, type: string, body: Buffer): Buffer {
  const version = catalogue.versionFor(endpoint, type);
  const isUnasked = !endpoint.platform_object && hasPlatformObject(body);
  const withheld = isUnasked ? [...endpoint.withheld_fields, 'data.platform_object'] : endpoint.withheld_fields;
  if (version === Infinity && withheld.length === 0) return body;

  const { head, data } = readEnvelope(body);
  const newer = head.schema_version > version;
  if (!newer && withheld.length === 0) return body;
  const published = data.toString();
  let text = published;
  withinBudget(() => {
    for (; head.schema_version > version; head.schema_version--) text = stepDown(catalogue, head, text);
  });
  text = withhold(text, withheld);
  if (isUnasked) delete head.platform;
  return newer || isUnasked || text !== published ? writeEnvelope(head, text) : body;
}
