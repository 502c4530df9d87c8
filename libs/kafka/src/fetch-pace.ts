import { setTimeout as sleep } from 'node:timers/promises';
import type { Batch } from 'kafkajs';

const WINDOW_MS = 250;
/** Below this many records a second, each is fetched the moment it is there. */
const CALM_RATE = 500;
const LONGEST_GAP_MS = 30;

/**
 * A fetch and all that follows from it cost about the same for one record as for twenty. So the busier the topics,
 * the further apart the fetches: some milliseconds under load, for a good share of the CPU.
 */
export class FetchPace {
  private gapMs = 0;
  private windowAt = 0;
  private records = 0;
  private readonly nextAt = new Map<string, number>();

  /** Counts work that fetched records turned into, as if it were more records. */
  count(records: number): void {
    this.records += records;
  }

  async run(broker: string, fetch: () => Promise<Batch[]>): Promise<Batch[]> {
    const waitMs = (this.nextAt.get(broker) ?? 0) - performance.now();
    if (waitMs >= 1) await sleep(waitMs);
    const batches = await fetch();

    const now = performance.now();
    for (const { messages } of batches) this.count(messages.length);
    if (now - this.windowAt >= WINDOW_MS) {
      const rate = (1000 * this.records) / (now - this.windowAt);
      this.gapMs = Math.min(LONGEST_GAP_MS, (rate - CALM_RATE) / 50);
      [this.windowAt, this.records] = [now, 0];
    }
    const waits = this.gapMs > 0 && batches.every((batch) => batch.offsetLag() === '0');
    this.nextAt.set(broker, waits ? now + this.gapMs : 0);
    return batches;
  }
}
