import type { z } from 'zod';
import { fieldNameOf, isStorable, LIMITS, spanOf } from '#contracts';
import { badField, badFields, Problem } from './problem.js';
import { inPlainWords } from './wording.js';

export const BODY_BYTES = LIMITS.eventBytes;
export const NAMED_FAULTS = 20;

const utf8 = new TextDecoder('utf-8', { fatal: true });

const fieldOf = (path: readonly PropertyKey[]): string => fieldNameOf(path) || 'body';

/** Reads a body as JSON whatever its content type says. No body counts as `{}`. */
export function readBody(bytes: Buffer | undefined): unknown {
  try {
    return JSON.parse(utf8.decode(bytes).trim() || '{}');
  } catch (error) {
    // The parser's own message quotes the body, which may hold a secret.
    const place = /at position \d+/.exec((error as Error).message)?.[0];
    throw new Problem(400, 'invalid_json', `The body is not JSON in UTF-8${place ? `: see ${place.slice(3)}` : ''}`);
  }
}

/** A member of a body that {@link readBody} has accepted, exactly as it was written. */
export function writtenMember(bytes: Buffer, name: string): string {
  const text = utf8.decode(bytes).trim();
  const { start, end } = spanOf(text, [name])!;
  return text.slice(start, end);
}

function checkStorable(value: unknown, path: PropertyKey[]): void {
  if (typeof value === 'string' && !isStorable(value))
    throw badField(fieldOf(path), 'must be well-formed text without NUL');
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= LIMITS.nesting)
    throw badField(fieldOf(path.slice(0, 1)), `is nested deeper than ${LIMITS.nesting} levels`);
  for (const [name, member] of Object.entries(value)) {
    checkStorable(name, path);
    path.push(Array.isArray(value) ? Number(name) : name);
    checkStorable(member, path);
    path.pop();
  }
}

export function validate<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  checkStorable(input, []);
  const result = schema.safeParse(input, { error: inPlainWords });
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ field: fieldOf([...issue.path, key]), message: 'is not a known field' }))
      : { field: fieldOf(issue.path), message: issue.message },
  );
  throw badFields(faults.slice(0, NAMED_FAULTS));
}
