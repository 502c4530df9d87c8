import { Injectable } from '@nestjs/common';
import { DAY_MS, type MatchedEvent, type Step, type StepEvent } from '#contracts';
import { Database, markWithdrawn } from '#database';
import { WrittenBatches } from '../search/written-batches.service.js';
import { restoreBackfilledMatches } from './backfilled-matches.js';
import { writeFirstSteps, writeSteps } from './deliveries.repository.js';
import { writeEvents } from './events.repository.js';
import { Stats } from './stats.service.js';

/** Splits items so that no key is twice in a round: one statement cannot change a row twice. Nearly always one round. */
function inRounds<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const counts = new Map<string, number>();
  const rounds: Item[][] = [];
  for (const item of items) {
    const key = keyOf(item);
    const round = counts.get(key) ?? 0;
    counts.set(key, round + 1);
    rounds[round] ??= [];
    rounds[round].push(item);
  }
  return rounds;
}

/** Writes events and steps to Postgres. Safe to repeat. */
@Injectable()
export class LogWriter {
  private readonly days = new Set<number>();

  constructor(
    private readonly database: Database,
    private readonly stats: Stats,
    private readonly written: WrittenBatches,
  ) {}

  /** `firstSteps` are each of another delivery, which is believed to have no row yet. */
  async write(events: readonly MatchedEvent[], firstSteps: readonly Step[], steps: readonly Step[]): Promise<void> {
    try {
      for (const items of [events, firstSteps, steps]) await this.ensureDays(items);
      for (const round of inRounds(events, ({ event }) => event.id)) {
        const firstSeq = await writeEvents(this.database, round);
        if (firstSeq !== undefined) await this.written.add(round, firstSeq);
      }
      if (firstSteps.length > 0) this.stats.count(await writeFirstSteps(this.database, firstSteps));
      await restoreBackfilledMatches(this.database, steps);
      for (const round of inRounds(steps, ({ event, endpoint_id }) => event.id + endpoint_id))
        this.stats.count(await writeSteps(this.database, round));
      // The API has set these marks already, but a restored database has lost them.
      await markWithdrawn(
        this.database,
        steps
          .filter(({ reason }) => reason === 'discarded' || reason === 'erased')
          .map(({ event, endpoint_id }) => ({ endpoint_id, accepted_at: new Date(event.accepted_at) })),
      );
    } catch (error) {
      // Retention may have dropped a day that was known.
      this.days.clear();
      throw error;
    }
  }

  private async ensureDays(items: readonly { event: StepEvent }[]): Promise<void> {
    for (const { event } of items) {
      const day = Math.floor(event.accepted_at / DAY_MS);
      if (this.days.has(day)) continue;
      await this.database.rows(`SELECT ensure_log_day(date 'epoch' + $1::integer)`, [day]);
      this.days.add(day);
    }
  }
}
