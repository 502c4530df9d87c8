import type { Endpoint } from '#contracts';

/** A filter is costly if it last took more steps than this: about a fifth of a millisecond. */
const CHEAP_STEPS = 10_000;
/** What one store's filters may take at once, and then each second: about 40 ms, and a fifth of the thread. */
const BURST_STEPS = 2_000_000;
const STEPS_PER_SECOND = 10_000_000;
/** All stores together get this many shares. */
const SHARES = 2;
/** Cheap filters may go on until the shares are overdrawn this many times. */
const CHEAP_ALLOWANCE = 2;

/** It fills with the steps that filters take, and empties at a steady rate. */
class LeakyBucket {
  private steps = 0;
  private at = 0;

  constructor(private readonly shares: number) {}

  /** 1 when the burst is used up. */
  get level(): number {
    return this.leak() / (this.shares * BURST_STEPS);
  }

  add(steps: number): void {
    this.steps = this.leak() + steps;
  }

  private leak(): number {
    const now = performance.now();
    this.steps = Math.max(0, this.steps - ((now - this.at) * this.shares * STEPS_PER_SECOND) / 1000);
    this.at = now;
    return this.steps;
  }
}

/**
 * Divides fanout's thread between the stores. Once a store's events have used up its share, its filters are left to
 * delivery, where only their own endpoints wait for them. Filters that are known to be cheap are the last to be left.
 */
export class FilterShares {
  private readonly cheap = new WeakSet<Endpoint>();
  private readonly ofAll = new LeakyBucket(SHARES);
  private readonly byStore = new Map<string, LeakyBucket>();

  allows(storeId: string, endpoint: Endpoint): boolean {
    const level = Math.max(this.ofAll.level, this.byStore.get(storeId)?.level ?? 0);
    return level < (this.cheap.has(endpoint) ? CHEAP_ALLOWANCE : 1);
  }

  charge(storeId: string, endpoint: Endpoint, steps: number): void {
    if (steps <= CHEAP_STEPS) this.cheap.add(endpoint);
    else this.cheap.delete(endpoint);
    if (!this.byStore.has(storeId)) this.byStore.set(storeId, new LeakyBucket(1));
    this.byStore.get(storeId)!.add(steps);
    this.ofAll.add(steps);
  }
}
