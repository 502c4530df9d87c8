// What a GET returns is accepted by PATCH. The fields that only a reply has are read-only, and are not saved.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { badField } from './problem.js';

export type ReadOnlyFields = Record<string, unknown>;

const FIXED = 'cannot be changed';
const readOnlyField = z.unknown().optional().meta({ readOnly: true });

/** The body of a PATCH that also takes the fields of its reply. */
export function withReadOnlyFields(body: z.ZodType | undefined, reply: z.ZodType | undefined): z.ZodType | undefined {
  if (!(body instanceof z.ZodObject && reply instanceof z.ZodObject)) return body;
  const names = Object.keys(reply.shape).filter((name) => !(name in body.shape));
  return body.safeExtend(Object.fromEntries(names.map((name) => [name, readOnlyField])));
}

/** Parts a checked body from its read-only fields. If they stand alone, or are another thing's, they were meant as a change. */
export function splitReadOnlyFields(
  schema: z.ZodType,
  given: unknown,
  id: string | undefined,
): { body: unknown; readOnly: ReadOnlyFields } {
  const shape: Record<string, unknown> = schema instanceof z.ZodObject ? schema.shape : {};
  const fields = Object.entries(given as object);
  const readOnlyEntries = fields.filter(([name]) => shape[name] === readOnlyField);
  if (readOnlyEntries.length === 0) return { body: given, readOnly: {} };
  if (readOnlyEntries.length === fields.length) throw badField(readOnlyEntries[0]![0], FIXED);
  const readOnly: ReadOnlyFields = Object.fromEntries(readOnlyEntries);
  refuseChanged(readOnly, { id });
  return { body: Object.fromEntries(fields.filter(([name]) => shape[name] !== readOnlyField)), readOnly };
}

/** For the fields that never change by themselves. Another value in one of them asks for a change that cannot be made. */
export function refuseChanged(readOnly: ReadOnlyFields, fixed: ReadOnlyFields): void {
  for (const [name, value] of Object.entries(fixed))
    if (name in readOnly && !isDeepStrictEqual(readOnly[name], value)) throw badField(name, FIXED);
}

/** Whether a patch only repeats what a reply shows, masks included. */
export const repeats = (view: object, patch: object): boolean =>
  Object.entries(patch).every(([name, value]) => isDeepStrictEqual(value, (view as ReadOnlyFields)[name]));
