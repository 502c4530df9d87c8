import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '#database';
import type { GroupName } from '#kafka';
import { Timers } from '#runtime';
import { CatchUp } from './catch-up.service.js';
import { findWaitingJobs, releaseJobs } from './waiting-jobs.repository.js';

const POLL_MS = 500;
/** The groups that input passes on its way to the log, in that order. */
const INPUT_GROUPS: GroupName[] = ['ingest', 'ingest.stories', 'fanout', 'audit', 'rejected'];

/** Tells the API's erasures and backfills when the log has all that was in Kafka at the time that they asked. */
@Injectable()
export class WaitingJobs implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();

  constructor(
    private readonly database: Database,
    private readonly catchUp: CatchUp,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('tell jobs that the log has caught up', POLL_MS, async () => {
      const ids = await findWaitingJobs(this.database);
      if (ids.length === 0) return;
      await this.catchUp.waitFor(INPUT_GROUPS);
      await releaseJobs(this.database, ids);
    });
  }

  onModuleDestroy(): void {
    // Not awaited: a Kafka that is away must not hold up the drain.
    void this.timers.stop();
  }
}
