import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, issueRecoveries, type SeenDelivery } from '#database';
import type { GroupName } from '#kafka';
import { log, Timers } from '#runtime';
import { CatchUp } from '../catch-up/catch-up.service.js';
import {
  findOverdue,
  findUnmoved,
  findUnwritten,
  hasManyOpen,
  readLatestSeq,
  SUSPECTS_AT_ONCE,
} from './missing.repository.js';

const EVERY_MS = 5000;
/** Only spares needless checks. That a delivery is lost never follows from its age. */
const OVERDUE_MS = 5000;
/** The search reads every open delivery, so with many it rests for this many times as long as it took. */
const REST_FACTOR = 20;
/** The groups that a delivery can pass on its way to its next step or to the backlog, in that order. */
const DELIVERY_GROUPS: GroupName[] = ['fanout', 'retries', 'delivery', 'held'];

/**
 * Finds deliveries that the log shows as open and that are in no queue, and has their owners send them from the log.
 *
 * Slow is not lost. A suspect is lost only if every group on its way has committed all that was due when its turn came,
 * and the log, having read all that followed from that, still shows no step for it.
 */
@Injectable()
export class Recovery implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();
  /** The newest event when this process last took partitions over, until the events before it are checked. */
  private seqAtTakeover: Promise<number | undefined> | undefined;
  private searchAt = 0;

  constructor(
    private readonly database: Database,
    private readonly catchUp: CatchUp,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('recover lost deliveries', EVERY_MS, async () => {
      if (Date.now() < this.searchAt) return;
      try {
        await this.recoverUnwritten();
        while ((await this.recover(await this.search())) === SUSPECTS_AT_ONCE);
      } catch (error) {
        if (!this.timers.stopped) throw error;
      }
    });
  }

  onModuleDestroy(): void {
    // Not awaited: a Kafka that is away must not hold up the drain.
    void this.timers.stop();
  }

  /** The process that read `attempts` before may have logged events, and died before it logged their deliveries. */
  checkLatestEvents(): void {
    this.seqAtTakeover ??= readLatestSeq(this.database).catch(() => undefined);
  }

  private async recoverUnwritten(): Promise<void> {
    if (!this.seqAtTakeover) return;
    const seq = (await this.seqAtTakeover) ?? (await readLatestSeq(this.database));
    while ((await this.recover(await findUnwritten(this.database, seq))) === SUSPECTS_AT_ONCE);
    this.seqAtTakeover = undefined;
  }

  private async search(): Promise<SeenDelivery[]> {
    // A burst that is still on its way to the backlog would make thousands of suspects, just when Postgres is busiest.
    if (await hasManyOpen(this.database, new Date(Date.now() - OVERDUE_MS)))
      await this.catchUp.waitFor(DELIVERY_GROUPS);
    const startedAt = Date.now();
    const suspects = await findOverdue(this.database, new Date(startedAt - OVERDUE_MS));
    this.searchAt = startedAt + REST_FACTOR * (Date.now() - startedAt);
    return suspects;
  }

  /** Gives how many were lost. */
  private async recover(suspects: SeenDelivery[]): Promise<number> {
    if (suspects.length === 0) return 0;
    await this.catchUp.waitFor(DELIVERY_GROUPS);
    // A row leaves the backlog only after its step is in Kafka, so the log is read last.
    const unqueued = await findUnmoved(this.database, suspects);
    if (unqueued.length === 0) return 0;
    await this.catchUp.waitFor(['audit']);
    const count = await this.database.transaction((transaction) =>
      issueRecoveries(transaction, () => findUnmoved(transaction, unqueued)),
    );
    if (count > 0) log.warn({ count }, 'deliveries were in no queue; sending them from the log');
    return count;
  }
}
