import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { MINUTE_MS, type Step } from '#contracts';
import { Database } from '#database';
import { Timers } from '#runtime';
import { addStats, type MinuteStats } from './stats.repository.js';

/** With many busy endpoints, flushes are spaced out, so that charts never cost more than the log itself. */
const WAIT_PER_ROW_MS = 4;
const NO_ATTEMPTS = { succeeded: 0, failed: 0, dead_lettered: 0, latency_ms_sum: 0, latency_ms_max: 0 };

/** Sums attempts up for the charts. A crash loses the last seconds of these sums, and nothing of the log. */
@Injectable()
export class Stats implements OnModuleInit, OnModuleDestroy {
  private minutes = new Map<string, MinuteStats>();
  private unwritten: MinuteStats[] = [];
  private flushAt = 0;
  private readonly timers = new Timers();

  constructor(private readonly database: Database) {}

  onModuleInit(): void {
    this.timers.every('write the statistics', 1000, async () => Date.now() >= this.flushAt && this.flush());
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
    await this.flush().catch(() => undefined);
  }

  count(steps: readonly Step[]): void {
    for (const { event, endpoint_id, at, status, attempt } of steps) {
      if (!attempt && status !== 'failed') continue;
      const sums = this.sumsOf(event.store_id, endpoint_id, at - (at % MINUTE_MS));
      if (status === 'failed') sums.dead_lettered++;
      if (!attempt) continue;
      sums[status === 'delivered' ? 'succeeded' : 'failed']++;
      sums.latency_ms_sum += attempt.latency_ms;
      sums.latency_ms_max = Math.max(sums.latency_ms_max, attempt.latency_ms);
    }
  }

  private sumsOf(store_id: string, endpoint_id: string, minute: number): MinuteStats {
    const key = `${minute} ${endpoint_id} ${store_id}`;
    const known = this.minutes.get(key);
    if (known) return known;
    const sums = { store_id, endpoint_id, minute, ...NO_ATTEMPTS };
    this.minutes.set(key, sums);
    return sums;
  }

  private async flush(): Promise<void> {
    this.unwritten = this.unwritten.concat([...this.minutes.values()]);
    this.minutes = new Map();
    if (this.unwritten.length === 0) return;
    await addStats(this.database, this.unwritten);
    this.flushAt = Date.now() + this.unwritten.length * WAIT_PER_ROW_MS;
    this.unwritten = [];
  }
}
