// What a GET returns is accepted by PATCH. The fields that only a reply has are its echo, and are not saved.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { badField } from './problem.js';

export type Echo = Record<string, unknown>;

const FIXED = 'cannot be changed';
const echoed = z.unknown().optional().meta({ readOnly: true });

/** The body of a PATCH that also takes the fields of its reply. */
export function withEcho(body: z.ZodType | undefined, reply: z.ZodType | undefined): z.ZodType | undefined {
  if (!(body instanceof z.ZodObject && reply instanceof z.ZodObject)) return body;
  const names = Object.keys(reply.shape).filter((name) => !(name in body.shape));
  return body.safeExtend(Object.fromEntries(names.map((name) => [name, echoed])));
}

/** Parts a checked body from its echo. An echo that stands alone, or is of another thing, was meant as a change. */
export function splitEcho(schema: z.ZodType, given: unknown, id: string | undefined): { body: unknown; echo: Echo } {
  const shape: Record<string, unknown> = schema instanceof z.ZodObject ? schema.shape : {};
  const fields = Object.entries(given as object);
  const echoes = fields.filter(([name]) => shape[name] === echoed);
  if (echoes.length === 0) return { body: given, echo: {} };
  if (echoes.length === fields.length) throw badField(echoes[0]![0], FIXED);
  const echo: Echo = Object.fromEntries(echoes);
  refuseChanged(echo, { id });
  return { body: Object.fromEntries(fields.filter(([name]) => shape[name] !== echoed)), echo };
}

/** For the fields that never change by themselves. Another value in one of them asks for a change that cannot be made. */
export function refuseChanged(echo: Echo, fixed: Echo): void {
  for (const [name, value] of Object.entries(fixed))
    if (name in echo && !isDeepStrictEqual(echo[name], value)) throw badField(name, FIXED);
}

/** Whether a patch only repeats what a reply shows, masks included. */
export const repeats = (view: object, patch: object): boolean =>
  Object.entries(patch).every(([name, value]) => isDeepStrictEqual(value, (view as Echo)[name]));
