// Makes an edit conditional on what its author saw. It goes field by field, so edits of different fields both hold.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { badField, faultyFields } from './problem.js';

export const expectedInput = z
  .record(z.string(), z.unknown())
  .optional()
  .describe('Fields as you last read them. If one has changed since, the answer is 409 and nothing is saved');
export type Expected = z.infer<typeof expectedInput>;

/** Call it while the row is locked. A field that already has the value that `patch` gives it undoes nobody's change. */
export function checkExpected(view: object, expected: Expected = {}, patch: object = {}): void {
  const [current, wanted] = [new Map<string, unknown>(Object.entries(view)), new Map(Object.entries(patch))];
  const faults = Object.entries(expected).flatMap(([field, seen]) => {
    if (!current.has(field)) throw badField(`expected.${field}`, 'is not a known field');
    const isAsExpected = [seen, wanted.get(field)].some((value) => isDeepStrictEqual(value, current.get(field)));
    return isAsExpected ? [] : { field, message: 'has changed since you read it, so nothing was saved' };
  });
  if (faults.length > 0) throw faultyFields(409, 'changed', faults);
}

/** Secrets are never shown, so `expected` names the time of their last change in their place. */
export function stamped<Secrets extends { changed_at?: string }>(before: Secrets, after: Secrets): Secrets {
  if (isDeepStrictEqual(JSON.parse(JSON.stringify(after)), before)) return after;
  // Later than the last one even if that was in this millisecond, or by a clock that is ahead.
  const time = Math.max(Date.now(), Date.parse(before.changed_at ?? '') + 1 || 0);
  return { ...after, changed_at: new Date(time).toISOString() };
}
