import type { EventRef, MatchedEvent, Step } from '#contracts';

interface Awaited {
  event: EventRef;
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
    const group = events.map(({ event: { body, ...event }, endpoint_ids, ordered_ids }): Awaited => {
      const awaited = { event, endpointIds: new Set(endpoint_ids), orderedIds: ordered_ids };
      this.byEvent.set(event.id, awaited);
      return awaited;
    });
    return () => {
      const steps: Step[] = [];
      for (const awaited of group) {
        const { event, endpointIds, orderedIds } = awaited;
        if (this.byEvent.get(event.id) === awaited) this.byEvent.delete(event.id);
        for (const endpoint_id of endpointIds) {
          const state = orderedIds?.includes(endpoint_id)
            ? ({ status: 'held', reason: 'ordering' } as const)
            : ({ status: 'pending' } as const);
          steps.push({ event, endpoint_id, sequence: 0, at: event.accepted_at, ...state });
        }
      }
      return steps;
    };
  }

  saw({ event, endpoint_id }: Step): void {
    const awaited = this.byEvent.get(event.id);
    if (awaited?.event.accepted_at === event.accepted_at) awaited.endpointIds.delete(endpoint_id);
  }
}
