import { stepEventOf, type MatchedEvent, type Step, type StepEvent } from '#contracts';

/** A repeat that is delivered in doubt has the id of the first, and deliveries of its own. */
const keyOf = ({ id, accepted_at }: StepEvent): string => id + accepted_at;

interface Awaited {
  event: StepEvent;
  /** Those that have no step yet. */
  endpointIds: Set<string>;
  orderedIds: string[] | undefined;
}

/**
 * Deliveries that are matched and have no step yet. Most get one within moments, and are then written once,
 * not as `pending` first and again with their outcome.
 */
export class AwaitedDeliveries {
  private readonly byEvent = new Map<string, Awaited>();

  /** Gives the function that stops waiting for these events, and returns a first step for each delivery still without one. */
  expect(events: readonly MatchedEvent[]): () => Step[] {
    const keys: string[] = [];
    for (const { event, endpoint_ids, ordered_ids } of events) {
      if (endpoint_ids.length === 0) continue;
      const endpointIds = new Set(endpoint_ids);
      const key = keyOf(event);
      // An event that is matched a second time names only the endpoints that it has gained.
      const earlier = this.byEvent.get(key);
      earlier?.endpointIds.forEach((id) => endpointIds.add(id));
      const orderedIds = earlier?.orderedIds?.concat(ordered_ids ?? []) ?? ordered_ids;
      this.byEvent.set(key, { event: stepEventOf(event), endpointIds, orderedIds });
      keys.push(key);
    }
    return this.stopperOf(keys);
  }

  /** Stops waiting for a step's delivery, and says whether it was awaited. */
  take({ event, endpoint_id }: Step): boolean {
    const key = keyOf(event);
    const awaited = this.byEvent.get(key);
    if (!awaited?.endpointIds.delete(endpoint_id)) return false;
    if (awaited.endpointIds.size === 0) this.byEvent.delete(key);
    return true;
  }

  /** Whoever gets a partition reads it from its commit point, and so meets its awaited events again. */
  clear(): void {
    this.byEvent.clear();
  }

  /** A method of its own, so that the function does not keep the events and their bodies in memory. */
  private stopperOf(keys: string[]): () => Step[] {
    return () => keys.flatMap((key) => this.giveUp(key));
  }

  private giveUp(key: string): Step[] {
    const awaited = this.byEvent.get(key);
    if (!awaited) return [];
    this.byEvent.delete(key);
    const { event, endpointIds, orderedIds } = awaited;
    return [...endpointIds].map((endpoint_id) => {
      const state = orderedIds?.includes(endpoint_id)
        ? ({ status: 'held', reason: 'ordering' } as const)
        : ({ status: 'pending' } as const);
      return { event, endpoint_id, sequence: 0, at: event.accepted_at, ...state };
    });
  }
}
