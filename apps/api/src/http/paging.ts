import { z } from 'zod';
import type { Page } from './fields.js';
import { badField } from './problem.js';

export const writeCursor = (position: unknown): string => Buffer.from(JSON.stringify(position)).toString('base64url');

export function readCursor<Position>(schema: z.ZodType<Position>, cursor: string | undefined): Position | undefined {
  if (cursor === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw badField('cursor', 'must be a next_cursor that this list gave under the same filters');
  }
}

export const cursorText = z.string().regex(/^[\w.:-]+$/);
export const cursorTime = z.iso.datetime().refine((text) => !text.startsWith('0000'));
export const timeAndId = z.tuple([cursorTime, cursorText]);

/** Makes a page of rows that were read with `LIMIT limit + 1`. */
export function toPage<Row, Item>(
  rows: readonly Row[],
  limit: number,
  positionOf: (row: Row) => unknown,
  present: (row: Row) => Item,
): Page<Item> {
  return {
    data: rows.slice(0, limit).map(present),
    next_cursor: rows.length > limit ? writeCursor(positionOf(rows[limit - 1]!)) : null,
  };
}
