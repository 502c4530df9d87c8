import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Settings } from '#database';
import { CONFIG, describeError, log, Timers, type Config } from '#runtime';
import { canSync } from '../source-change.js';
import { Syncs } from '../syncs/syncs.service.js';
import { Checker } from './checker.service.js';
import { GapsRepository } from './gaps.repository.js';
import { SourceHealth } from './health.service.js';
import { WatchLeases } from './leases.service.js';
import { timingOf } from './timing.js';
import { WatchRepository, type Watch } from './watch.repository.js';

const POLL_MS = 1000;
/** Bounds the work that starts together. Checks under way are not counted, so shops that hang delay no other. */
const STARTED_PER_POLL = 25;

/** Checks each shop when it is due, syncs the gaps that checks find, and keeps the sources' health up to date. */
@Injectable()
export class Watcher implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();
  private hasStarted = false;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly watches: WatchRepository,
    private readonly gaps: GapsRepository,
    private readonly leases: WatchLeases,
    private readonly checker: Checker,
    private readonly health: SourceHealth,
    private readonly syncs: Syncs,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('look for shops to check', POLL_MS, () => this.poll());
    this.timers.every("work out the sources' health", timingOf(this.config).refreshMs, () => this.health.refresh(null));
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  private async poll(): Promise<void> {
    // Shops switch webhooks off while Cartwire is away.
    if (!this.hasStarted) await this.watches.makeAllDue();
    this.hasStarted = true;
    for (const watch of await this.watches.claimDue(STARTED_PER_POLL)) void this.check(watch);
    for (const { id, since } of await this.gaps.list()) await this.syncGap(id, since);
  }

  private async check(watch: Watch): Promise<void> {
    try {
      await this.leases.keep(watch, async () => {
        await this.watches.postpone(watch, timingOf(this.config).retryMs);
        await this.checker.check(watch, { connect: false });
      });
    } catch (error) {
      if (this.leases.stopping) return;
      log.warn({ source_id: watch.source.id, error: describeError(error) }, 'could not check a shop');
    }
  }

  private async syncGap(id: string, since: Date): Promise<void> {
    const source = this.settings.sources.get(id);
    if (!source || !canSync(source)) return;
    await this.syncs.startGap(source, since);
    await this.gaps.close(id, since);
  }
}
