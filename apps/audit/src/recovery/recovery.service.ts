import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database, issueRecoveries, StoredOffsets, type SeenDelivery } from '#database';
import { LagReader, type PartitionLag } from '#kafka';
import { CONFIG, log, Timers, type Config } from '#runtime';
import { readingsOf } from '../gauges/readings.js';
import { findOverdue, findUnmoved, findUnwritten, readLatestSeq, SUSPECTS_AT_ONCE } from './missing.repository.js';

const EVERY_MS = 5000;
/** Only spares needless checks. That a delivery is lost never follows from its age. */
const OVERDUE_MS = 5000;
const POLL_MS = 500;
/** The search reads every open delivery, so with many it rests for this many times as long as it took. */
const REST_FACTOR = 20;
/** The groups that a delivery can pass on its way to its next step or to the backlog, in that order. */
const DELIVERY_GROUPS = ['fanout', 'retries', 'delivery', 'held'];

const idOf = ({ topic, partition }: { topic: string; partition: number }) => `${topic}/${partition}`;

/**
 * Finds deliveries that the log shows as open and that are in no queue, and has their owners send them from the log.
 *
 * Slow is not lost. A suspect is lost only if every group on its way has committed all that was due when its turn came,
 * and the log, having read all that followed from that, still shows no step for it.
 */
@Injectable()
export class Recovery implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly reader: LagReader;
  private readonly timers = new Timers();
  /** The newest event when this process last took partitions over, until the events before it are checked. */
  private seqAtTakeover: Promise<number | undefined> | undefined;
  private searchAt = 0;

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly database: Database,
  ) {
    this.reader = new LagReader(config);
  }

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
    this.timers
      .stop()
      .then(() => this.reader.close())
      .catch(() => undefined);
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
    const startedAt = Date.now();
    const suspects = await findOverdue(this.database, new Date(startedAt - OVERDUE_MS));
    this.searchAt = startedAt + REST_FACTOR * (Date.now() - startedAt);
    return suspects;
  }

  /** Gives how many were lost. */
  private async recover(suspects: SeenDelivery[]): Promise<number> {
    if (suspects.length === 0) return 0;
    for (const group of DELIVERY_GROUPS) await this.waitFor(group);
    // A row leaves the backlog only after its step is in Kafka, so the log is read last.
    const unqueued = await findUnmoved(this.database, suspects);
    if (unqueued.length === 0) return 0;
    await this.waitFor('audit');
    const count = await this.database.transaction((transaction) =>
      issueRecoveries(transaction, () => findUnmoved(transaction, unqueued)),
    );
    if (count > 0) log.warn({ count }, 'deliveries were in no queue; sending them from the log');
    return count;
  }

  /** Resolves once a group has committed all that is due now. */
  async waitFor(group: string): Promise<void> {
    const ends = new Map<string, number>();
    for (;;) {
      this.timers.signal.throwIfAborted();
      // A dead letter is on its way to no step, and waits for as long as Kafka refuses `dlq`.
      const partitions = (await this.read(group)).filter(({ topic }) => topic !== 'retry.dlq');
      // An end moves back if Kafka loses records meanwhile.
      for (const one of partitions)
        ends.set(idOf(one), Math.min(ends.get(idOf(one)) ?? Infinity, one.position + one.lag));
      if (partitions.every((one) => one.position >= ends.get(idOf(one))!)) return;
      await sleep(POLL_MS, undefined, { signal: this.timers.signal });
    }
  }

  /** A group that is filling a restored database stands where that database says, not at its commit. */
  private async read(group: string): Promise<PartitionLag[]> {
    const partitions = await this.reader.read(readingsOf([]).filter((reading) => reading.group === group));
    if (partitions.length === 0) throw new Error(`the topics of the group ${group} do not exist`);
    const stored = new Map(
      (await new StoredOffsets(this.database, group).load()).map((one) => [idOf(one), one.offset]),
    );
    return partitions.map((one) => {
      const unread = Math.max(0, one.position - Math.max(one.low, stored.get(idOf(one)) ?? Infinity));
      return { ...one, position: one.position - unread, lag: one.lag + unread };
    });
  }
}
