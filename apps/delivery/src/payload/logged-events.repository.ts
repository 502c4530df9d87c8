import type { EventRef } from '#contracts';
import type { Queryable } from '#database';

/** The ids of those events that the log holds. */
export async function findLogged(database: Queryable, events: readonly EventRef[]): Promise<Set<string>> {
  const rows = await database.rows<{ id: string }>('SELECT id FROM events WHERE id = ANY($1)', [
    events.map(({ id }) => id),
  ]);
  return new Set(rows.map(({ id }) => id));
}
