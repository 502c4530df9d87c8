import { BUDGET_STEPS } from '../budget.js';

/** What a rendering may take beyond its ordinary steps: about a millisecond. */
const EXTRA_STEPS = 10_000;
/** How fast a store earns extra steps, and how many it can have saved. */
const STEPS_PER_MS = 1000;
const SAVED_STEPS = 50_000;

/** Work that grows with its event, and is no more than a delivery takes anyway. */
const ordinarySteps = (eventBytes: number): number => 1500 + eventBytes / 4;

/** The most that a rendering may take without waiting for a turn. */
export const quickSteps = (eventBytes: number): number =>
  Math.min(BUDGET_STEPS, ordinarySteps(eventBytes) + EXTRA_STEPS);

/** Rations the extra steps by store, so that many endpoints together get no more of the thread than one. */
export class Allowances {
  /** When each store will have earned back what it has spent. */
  private readonly evenAt = new Map<string, number>();

  stepsFor(storeId: string, eventBytes: number): number {
    const evenAt = this.evenAt.get(storeId);
    const isSpent = evenAt !== undefined && (evenAt - performance.now()) * STEPS_PER_MS >= SAVED_STEPS;
    return Math.min(quickSteps(eventBytes), isSpent ? ordinarySteps(eventBytes) : Infinity);
  }

  charge(storeId: string, eventBytes: number, steps: number): void {
    const extra = steps - ordinarySteps(eventBytes);
    if (extra <= 0) return;
    this.evenAt.set(storeId, Math.max(this.evenAt.get(storeId) ?? 0, performance.now()) + extra / STEPS_PER_MS);
  }
}
