import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Settings } from '#database';
import { Timers } from '#runtime';
import { conflict } from '../../http/problem.js';
import { waitUntil } from '../../jobs/wait-until.js';
import { WatchRepository, type Watch } from './watch.repository.js';

const RENEW_MS = 4000;
const POLL_MS = 200;
const LONGEST_WAIT_MS = 60_000;

/** Lets one process at a time work on a shop's webhooks, and holds no connection to Postgres while the shop answers. */
@Injectable()
export class WatchLeases implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly leases = new Set<string>();
  private readonly timers = new Timers();
  /** A request that fails from now on was cut off by us, and says nothing about the shop. */
  stopping = false;

  constructor(
    private readonly watches: WatchRepository,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('renew the leases on shops', RENEW_MS, async () => {
      if (this.leases.size > 0) await this.watches.renew([...this.leases]);
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    void this.timers.stop();
    if (this.leases.size > 0) await this.settings.ask(() => this.watches.release([...this.leases]));
  }

  /** Keeps a lease for as long as the work takes. */
  async keep<Result>({ lease }: Watch, work: () => Promise<Result>): Promise<Result> {
    this.leases.add(lease);
    try {
      return await work();
    } finally {
      this.leases.delete(lease);
      await this.watches.release([lease]);
    }
  }

  /** Waits for the source's turn. */
  async take<Result>(id: string, work: (watch: Watch) => Promise<Result>): Promise<Result> {
    const watch = await waitUntil(() => this.watches.claim(id), { timeoutMs: LONGEST_WAIT_MS, everyMs: POLL_MS });
    if (watch) return this.keep(watch, () => work(watch));
    throw conflict('Another check of this source is still waiting for the shop. Try again shortly');
  }
}
