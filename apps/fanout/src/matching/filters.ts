import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CarriedEvent, Endpoint, Envelope } from '#contracts';
import { applyFilter, stepsSpent } from '#webhook';
import { FilterShares } from './filter-shares.js';

/** Filters yield the thread this often, to heartbeats and to the other services of the process. */
const TURN_MS = 10;
/** A filter that needs more steps is left to delivery, where it gets the whole budget and only its own endpoint waits. */
const MOST_STEPS = 100_000;

export interface Match {
  endpoint: Endpoint;
  /** The filter has given no answer. Delivery asks it again, and holds the delivery if it is past its budget. */
  unfiltered?: true;
}

/** Asks endpoints' filters about events, without keeping the thread for long. */
export class Filters {
  private readonly shares = new FilterShares();
  private busyMs = 0;

  /** The matches among `candidates`. With `exact`, no filter is left to delivery for the sake of other stores. */
  async apply(candidates: Endpoint[], event: CarriedEvent, exact = false): Promise<Match[]> {
    let envelope: Envelope | undefined;
    const parsed = () => {
      envelope ??= JSON.parse(event.body.toString()) as Envelope;
      return envelope;
    };
    const matches: Match[] = [];
    for (const endpoint of candidates) {
      if (!endpoint.filter) matches.push({ endpoint });
      else if (!exact && !this.shares.allows(event.store_id, endpoint)) matches.push({ endpoint, unfiltered: true });
      else {
        const [startedAt, stepsBefore] = [performance.now(), stepsSpent()];
        const { outcome } = applyFilter(endpoint, parsed, exact ? undefined : MOST_STEPS);
        this.shares.charge(event.store_id, endpoint, stepsSpent() - stepsBefore);
        if (outcome === 'taken') matches.push({ endpoint });
        if (outcome === 'over_budget') matches.push({ endpoint, unfiltered: true });
        this.busyMs += performance.now() - startedAt;
        if (this.busyMs < TURN_MS) continue;
        this.busyMs = 0;
        await nextTurn();
      }
    }
    return matches;
  }
}
