import type { PageQuery } from '../http/fields.js';
import { readCursor, timeAndId } from '../http/paging.js';
import type { Conditions } from './conditions.js';

/**
 * The SQL that follows WHERE, for one page of a list that is sorted by a time and `id`. It adds the cursor to `where`,
 * and asks for the further row that `toPage` needs.
 */
export function newestFirst(where: Conditions, timeColumn: string, { cursor, limit }: PageQuery): string {
  const [time, id] = readCursor(timeAndId, cursor) ?? [];
  where.add(`(${timeColumn}, id) < (?, ?)`, time, id);
  return `${where.sql} ORDER BY ${timeColumn} DESC, id DESC LIMIT ${where.param(limit + 1)}`;
}
