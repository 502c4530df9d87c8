// A thing's settings as plain data, in the form of the POST that makes it.
import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import { MASK } from '../http/masks.js';
import { RawJson, writeJson } from '../http/raw-json.js';
import type { FieldChange } from './configuration.schemas.js';

export type Values = Record<string, unknown>;
export type Path = (string | number)[];

export const isRecord = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof RawJson);

export const memberOf = (holder: unknown, segment: PropertyKey): unknown =>
  (isRecord(holder) || Array.isArray(holder)) && Object.hasOwn(holder, segment)
    ? (holder as Record<PropertyKey, unknown>)[segment]
    : undefined;

export const valueAt = (root: unknown, path: readonly PropertyKey[]): unknown => path.reduce(memberOf, root);

export const filtered = (values: Values, keeps: (name: string, value: unknown) => boolean): Values =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => keeps(name, value)));

/** What stands for "none" in each field that can say so. */
export const blanksOf = (fields: z.ZodObject): Values =>
  Object.fromEntries(
    Object.entries<z.ZodType>(fields.shape).flatMap(([name, field]) =>
      [null, {}, []]
        .filter((blank) => field.safeParse(blank).success)
        .slice(0, 1)
        .map((blank) => [name, blank]),
    ),
  );

/**
 * `value` with its secrets masked, whose paths are added to `found`. A secret is whatever the API's own reply, `shown`,
 * does not show as it is. So a new field stays hidden unless a GET would give it away too.
 */
export function masked(value: unknown, shown: unknown, found: Path[] = [], path: Path = []): unknown {
  if (value === null || value === '' || isDeepStrictEqual(value, shown)) return value;
  const inside = (member: unknown, segment: string | number) =>
    masked(member, memberOf(shown, segment), found, [...path, segment]);
  if (Array.isArray(value)) return value.map(inside);
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, inside(member, name)]));
  found.push(path);
  return typeof shown === 'string' && shown.includes(MASK) ? shown : MASK;
}

interface Side {
  values: unknown;
  shown: unknown;
}

/** The fields that differ, down to the members of objects. Secrets are compared in the clear, and told as masks. */
export function differences(before: Side, after: Side, path: Path = []): FieldChange[] {
  if (isDeepStrictEqual(before.values, after.values)) return [];
  if (isRecord(after.values) && (isRecord(before.values) || before.values === undefined || before.values === null)) {
    const inside = ({ values, shown }: Side, name: string) => ({
      values: memberOf(values, name),
      shown: memberOf(shown, name),
    });
    const members = Object.keys({ ...after.values, ...before.values }).flatMap((name) =>
      differences(inside(before, name), inside(after, name), [...path, name]),
    );
    if (members.length > 0) return members;
  }
  const told = ({ values, shown }: Side) => (values === undefined ? null : writeJson(masked(values, shown)));
  return [{ path, from: told(before), to: told(after) }];
}
