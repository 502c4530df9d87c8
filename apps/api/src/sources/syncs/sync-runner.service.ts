import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Source } from '#contracts';
import { Settings } from '#database';
import { Batcher, describeError, log, Timers } from '#runtime';
import { MessageFault, ShopError, Shops } from '#shops';
import { UnprovenDeletions } from './page-reader.service.js';
import { roundOf, withoutPass } from './plan.js';
import { Reconciler } from './reconciler.service.js';
import { SyncsRepository, type Sync } from './syncs.repository.js';
import { Syncs } from './syncs.service.js';
import { Turn } from './turn.js';

const POLL_MS = 500;
const SCHEDULE_MS = 2000;
const SYNCS_AT_ONCE = 8;
/** The limit on all open syncs, including those whose turn is over while they wait for a slow shop. */
const MOST_SYNCS = 256;
const RETRY_WAITS_MS = [1000, 2000, 5000, 10_000, 20_000];

const isTransient = (error: unknown): boolean =>
  error instanceof ShopError
    ? error.status === undefined || error.status === 429 || error.status >= 500
    : !(error instanceof UnprovenDeletions || error instanceof MessageFault);

/**
 * Runs syncs in turns of a few seconds. Progress is saved by the page, so any API process can carry one on.
 *
 * A sync is not a job of `JobRunner`, whose chunks each lock their row in an open transaction. A page may wait minutes
 * for a shop, and ingest updates the sync's row meanwhile. So a sync is leased, and its pages are safe to repeat.
 */
@Injectable()
export class SyncRunner implements OnApplicationBootstrap, OnModuleDestroy {
  /** By lease. */
  private readonly turns = new Map<string, Turn>();
  private readonly timers = new Timers();
  private readonly claims = new Batcher(() => this.claim());

  constructor(
    private readonly syncs: Syncs,
    private readonly repository: SyncsRepository,
    private readonly reconciler: Reconciler,
    private readonly settings: Settings,
    private readonly shops: Shops,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('start scheduled syncs', SCHEDULE_MS, () => this.syncs.startDue());
    this.timers.every('look for syncs', POLL_MS, () => this.poll());
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.timers.stop(), this.shops.close()]);
  }

  private async poll(): Promise<void> {
    const turns = [...this.turns].map(([lease, turn]) => ({ lease, reason: turn.stalledReason }));
    if (turns.length > 0) await this.repository.renew(turns);
    await this.claims.add();
  }

  private async claim(): Promise<void> {
    const inTurn = [...this.turns.values()].filter((turn) => !turn.isOver).length;
    const free = Math.min(SYNCS_AT_ONCE - inTurn, MOST_SYNCS - this.turns.size);
    if (free <= 0 || this.timers.stopped) return;
    for (const sync of await this.repository.claim(free)) void this.takeTurn(sync);
  }

  private async takeTurn(sync: Sync): Promise<void> {
    const { lease } = sync;
    const turn = new Turn();
    this.turns.set(lease, turn);
    try {
      await this.settings.confirmPatiently();
      do sync = withStatusOfPlan(await this.advance(sync, turn));
      while ((await this.repository.save(sync)) && sync.status === 'running' && !turn.isOver);
      await this.repository.release(sync);
    } catch (error) {
      if (!this.timers.stopped) log.warn({ error: describeError(error) }, 'a sync will be taken up again');
    }
    this.turns.delete(lease);
    // The next poll reports a failure.
    this.claims.add().catch(() => undefined);
  }

  private async advance(sync: Sync, turn: Turn): Promise<Sync> {
    const { signal } = this.timers;
    turn.failure = undefined;
    for (let tries = 0; ; tries++) {
      const source = this.settings.sources.get(sync.source_id);
      if (!source) return { ...sync, status: 'cancelled' };
      try {
        return await this.reconciler.syncPage(source, sync, turn, signal);
      } catch (error) {
        signal.throwIfAborted();
        const wait = RETRY_WAITS_MS[tries];
        if (wait === undefined || !isTransient(error)) return this.giveUp(source, sync, error);
        turn.failure = describeError(error);
        await sleep(wait, undefined, { signal });
      }
    }
  }

  /** A shop that works may still refuse one kind, or fail on one page. That ends just the pass. */
  private async giveUp(source: Source, sync: Sync, error: unknown): Promise<Sync> {
    const failure = describeError(error);
    log.warn({ source_id: source.id, error: failure }, 'a sync failed');
    try {
      await this.shops.clientOf(source).probe();
      return { ...sync, remaining: null, plan: withoutPass(sync.plan, sync.since, failure) };
    } catch {
      this.timers.signal.throwIfAborted();
      return { ...sync, status: 'failed', error: failure };
    }
  }
}

/** Sets the kind that the plan reads next. If the plan has no pass left, the sync ends. */
function withStatusOfPlan(sync: Sync): Sync {
  if (sync.status !== 'running') return sync;
  const { failure } = sync.plan;
  const kind = roundOf(sync.plan)?.passes[0]!.kind;
  if (kind) return { ...sync, kind };
  return { ...sync, kind: null, remaining: null, status: failure ? 'failed' : 'done', error: failure ?? sync.error };
}
