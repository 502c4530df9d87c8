import type { Step } from '#contracts';
import { addMatches, type Queryable } from '#database';

/**
 * A backfill enters its endpoint with each event when it asks for the delivery. A database that is restored from
 * before that has only the steps in Kafka to learn it from. They follow their event there, since both are keyed by
 * its entity. They do not say that the filter has taken it, so that is read from the delivery's later steps.
 */
export async function restoreBackfilledMatches(database: Queryable, steps: readonly Step[]): Promise<void> {
  const backfilled = steps.filter(({ reason }) => reason === 'backfill');
  for (const endpointId of new Set(backfilled.map(({ endpoint_id }) => endpoint_id))) {
    const events = backfilled
      .filter(({ endpoint_id }) => endpoint_id === endpointId)
      .map(({ event }) => ({ event_id: event.id, accepted_at: new Date(event.accepted_at) }));
    const unfilteredIds = events.map(({ event_id }) => event_id);
    await addMatches(database, endpointId, events, { unfilteredIds, evenErased: true });
  }
}
