import { Injectable } from '@nestjs/common';
import type { Source } from '#contracts';
import { Settings } from '#database';
import { SYNCED_KINDS, type SyncedKind } from '#shops';
import type { Caller } from '../../access/caller.js';
import { Changes } from '../../changes/changes.service.js';
import { conflict } from '../../http/problem.js';
import { canSync } from '../source-change.js';
import type { SyncView } from '../sources.schemas.js';
import { fullPlan, scheduledPlan } from './plan.js';
import { ScheduleRepository } from './schedule.repository.js';
import { SyncsRepository } from './syncs.repository.js';

/** A scheduled sync reaches this far behind the last, for late commits and a shop's clock that is off. */
const OVERLAP_MS = 300_000;

/** Starts syncs. A user's, the schedule's and a gap's may run side by side. */
@Injectable()
export class Syncs {
  constructor(
    private readonly settings: Settings,
    private readonly repository: SyncsRepository,
    private readonly schedule: ScheduleRepository,
    private readonly changes: Changes,
  ) {}

  start(caller: Caller, source: Source, since: Date, kinds: SyncedKind[]): Promise<SyncView> {
    return this.changes.inSql(caller, async (transaction) => {
      const sync = await this.repository.add(
        { source_id: source.id, since, kinds, plan: fullPlan(source, kinds) },
        transaction,
      );
      if (!sync) throw conflict('A sync of this source is running. Wait for it, or cancel it');
      return sync;
    });
  }

  async cancel(caller: Caller, source: Source, syncId: string): Promise<SyncView> {
    await this.repository.find(source.id, syncId);
    await this.changes.inSql(caller, (transaction) => this.repository.cancel(transaction, source.id, syncId));
    return this.repository.find(source.id, syncId);
  }

  /** Catches up after webhooks were off. It takes the place of such a sync that still runs, and covers its time too. */
  async startGap(source: Source, since: Date): Promise<void> {
    const { id } = source;
    const kinds = [...SYNCED_KINDS];
    const from = await this.schedule.startOfGap(id, since);
    const plan = fullPlan(source, kinds);
    const sync = await this.repository.add({ source_id: id, since: from, kinds, plan, scheduled: true, gap: true });
    await this.schedule.cancelGapsBefore(id, sync!.id);
  }

  async startDue(): Promise<void> {
    const able = [...this.settings.sources.values()].filter(canSync).map(({ id }) => id);
    if (able.length === 0) return;
    for (const { id, since, plan: last } of await this.schedule.due(able, OVERLAP_MS)) {
      const source = this.settings.sources.get(id);
      if (!source?.options.sync_interval_seconds) continue;
      const plan = scheduledPlan(source, last);
      await this.repository.add({ source_id: id, since, kinds: [...SYNCED_KINDS], plan, scheduled: true });
    }
  }
}
