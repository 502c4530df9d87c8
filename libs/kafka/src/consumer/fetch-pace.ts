import { setTimeout as sleep } from 'node:timers/promises';
import type { FetchedBatch, Group } from '../patches/index.js';

const WINDOW_MS = 250;
/** Below this many records a second, no records are left to gather. */
const CALM_RATE = 500;
/** Even then the next fetch waits a moment, so that it does not compete with the handler of the last one. */
const CALM_GAP_MS = 2;
/** The gap reaches the first at 2,000 records a second. Only near the full rate does it grow on to the second. */
const [BUSY_GAP_MS, LONGEST_GAP_MS] = [30, 60];
/** Seeks and resumes wait for the current fetch, so it is short until the topics have long been quiet. */
const WAIT_MS = 500;
const IDLE_WAIT_MS = 1500;
const IDLE_AFTER_MS = 5000;

/**
 * A fetch and all that follows from it cost about the same for one record as for twenty. So the busier the topics,
 * the further apart the fetches: some milliseconds under load, for a good share of the CPU.
 */
export class FetchPace {
  private gapMs = 0;
  private recordAt = performance.now();
  private windowAt = 0;
  private records = 0;
  private readonly nextAt = new Map<string, number>();

  constructor(private readonly shortestGapMs = CALM_GAP_MS) {}

  /** Counts work that fetched records turned into, as if it were more records. */
  count(records: number): void {
    this.records += records;
  }

  async run(group: Group, broker: string, fetch: () => Promise<FetchedBatch[]>): Promise<FetchedBatch[]> {
    const waitMs = (this.nextAt.get(broker) ?? 0) - performance.now();
    if (waitMs >= 1) await sleep(waitMs);
    const idle = performance.now() - this.recordAt > IDLE_AFTER_MS;
    group.maxWaitTime = idle ? IDLE_WAIT_MS : WAIT_MS;
    const batches = await fetch();

    const now = performance.now();
    for (const { messages } of batches) this.count(messages.length);
    if (this.records > 0) this.recordAt = now;
    if (now - this.windowAt >= WINDOW_MS) {
      const rate = (1000 * this.records) / (now - this.windowAt);
      this.gapMs = Math.min(LONGEST_GAP_MS, Math.max(Math.min(BUSY_GAP_MS, (rate - CALM_RATE) / 50), rate / 150));
      if (rate < CALM_RATE) this.gapMs = 0;
      this.windowAt = now;
      this.records = 0;
    }
    const gapMs = Math.max(this.gapMs, batches.length > 0 ? this.shortestGapMs : 0);
    const hasCaughtUp = batches.every((batch) => batch.offsetLag() === '0');
    this.nextAt.set(broker, hasCaughtUp ? now + gapMs : 0);
    return batches;
  }
}
