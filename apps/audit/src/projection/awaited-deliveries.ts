import { stepEventOf, type MatchedEvent, type Step, type StepEvent } from '#contracts';

/** A repeat that fanout could not recognise has the id of the first event, so the time tells their deliveries apart. */
const keyOf = ({ id, accepted_at }: StepEvent): string => id + accepted_at;

const SLICE = 500;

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

  /**
   * Gives a first step for each of these events' deliveries that still has none, in slices. A delivery is awaited
   * until its slice is asked for.
   */
  expect(events: readonly MatchedEvent[]): Iterable<Step[]> {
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
    return this.firstStepsOf(keys);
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

  private *firstStepsOf(keys: string[]): Iterable<Step[]> {
    const slice: Step[] = [];
    for (const key of keys) {
      const awaited = this.byEvent.get(key);
      for (const endpoint_id of awaited?.endpointIds ?? []) {
        const { event, orderedIds } = awaited!;
        const state = orderedIds?.includes(endpoint_id)
          ? ({ status: 'held', reason: 'ordering' } as const)
          : ({ status: 'pending' } as const);
        const step = { event, endpoint_id, sequence: 0, at: event.accepted_at, ...state };
        if (this.take(step)) slice.push(step);
        if (slice.length === SLICE) yield slice.splice(0);
      }
    }
    if (slice.length > 0) yield slice;
  }
}
