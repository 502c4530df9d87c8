import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DAY_MS } from '#contracts';
import { Database } from '#database';
import { CONFIG, describeError, log, Timers, type Config } from '#runtime';
import { dropEmptySegment } from '../search/segments.repository.js';
import { pruneBatch, pruneRulesOf } from './prune-rules.repository.js';
import { daysBefore, dropDay, thinDay } from './log-days.repository.js';

const EVERY_MS = 5 * 60_000;

const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS);

/** Prunes the log. Every step is short and safe to repeat, so several processes may do it at once. */
@Injectable()
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('prune the log', EVERY_MS, () => this.prune());
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  private async prune(): Promise<void> {
    const { retentionDays } = this.config;
    for (const day of await daysBefore(this.database, daysAgo(retentionDays)))
      await this.pruneDay(day).catch((error) =>
        log.warn({ day, error: describeError(error) }, 'left a day of the log for the next round'),
      );
    await this.untilDone(() => dropEmptySegment(this.database, daysAgo(retentionDays)));
    for (const rule of pruneRulesOf(this.config)) await this.untilDone(() => pruneBatch(this.database, rule));
  }

  private async pruneDay(day: string): Promise<void> {
    // A delivery that was held for a month fails just as its day is due to go. Somebody must have time to see that.
    const failedAfter = daysAgo(this.config.retentionDays / 4);
    if (await dropDay(this.database, day, failedAfter)) return log.info({ day }, 'dropped a day of the log');
    let seq: number | null = 0;
    while (seq !== null && !this.timers.stopped) seq = await thinDay(this.database, day, failedAfter, seq);
  }

  private async untilDone(batch: () => Promise<boolean>): Promise<void> {
    while (!this.timers.stopped && (await batch()));
  }
}
