import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { SOURCE_OUTCOMES, storableText, type SourceOutcome } from '#contracts';
import { Database, Settings } from '#database';
import { Tally, Timers } from '#runtime';
import { addActivity, type ActivityRow } from './activity.repository.js';

const SAVE_MS = 500;
const REASON_LENGTH = 500;

/** Counts what becomes of each source's messages: at once as a metric, and a moment later for the API. */
@Injectable()
export class Activity implements OnModuleInit, BeforeApplicationShutdown {
  private readonly tally = new Tally(
    'cartwire.source.messages',
    "Outcomes of shops' messages",
    'outcome',
    SOURCE_OUTCOMES,
  );
  private readonly unsaved = new Map<string, ActivityRow>();
  private readonly timers = new Timers();

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  add(sourceId: string, outcome: SourceOutcome, count: number, reason?: string): void {
    if (count === 0) return;
    this.tally.add(outcome, count);
    const key = sourceId + outcome;
    this.unsaved.set(key, {
      source_id: sourceId,
      outcome,
      count: count + (this.unsaved.get(key)?.count ?? 0),
      last_at: Date.now(),
      last_reason: reason && storableText(reason.slice(0, REASON_LENGTH)),
    });
  }

  onModuleInit(): void {
    this.timers.every("save the sources' counts", SAVE_MS, () => this.save());
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.settings.ask(async () => {
      await this.timers.stop();
      await this.save();
    });
    void this.timers.stop();
  }

  private async save(): Promise<void> {
    const saving = [...this.unsaved];
    if (saving.length === 0) return;
    await addActivity(this.database, [...this.unsaved.values()]);
    // What was counted during the write stays for the next one.
    for (const [key, { count }] of saving) {
      const row = this.unsaved.get(key)!;
      row.count -= count;
      if (row.count === 0) this.unsaved.delete(key);
    }
  }
}
