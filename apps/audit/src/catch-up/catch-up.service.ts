import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Database, StoredOffsets } from '#database';
import { LagReader, readingOf, type GroupName, type PartitionLag } from '#kafka';
import { CONFIG, type Config } from '#runtime';

const POLL_MS = 500;

const idOf = ({ topic, partition }: { topic: string; partition: number }) => `${topic}/${partition}`;

/** Waits for consumer groups to work off their lag. Every wait is rejected when the service stops. */
@Injectable()
export class CatchUp implements OnModuleDestroy {
  private readonly reader: LagReader;
  private readonly stopping = new AbortController();

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly database: Database,
  ) {
    this.reader = new LagReader(config);
  }

  onModuleDestroy(): void {
    this.stopping.abort();
    this.closeReader();
  }

  /** Waits for each group in turn, so give them in the order in which a record passes them. */
  async waitFor(groups: readonly GroupName[]): Promise<void> {
    try {
      for (const group of groups) await this.waitForGroup(group);
    } finally {
      // A read that was under way at the stop may have connected again.
      if (this.stopping.signal.aborted) this.closeReader();
    }
  }

  /** Does not wait, since a Kafka that is away must not delay the shutdown. */
  private closeReader(): void {
    this.reader.close().catch(() => undefined);
  }

  /** Resolves once a group has committed all that is due now. */
  private async waitForGroup(group: GroupName): Promise<void> {
    const ends = new Map<string, number>();
    for (;;) {
      this.stopping.signal.throwIfAborted();
      // A dead letter is on its way to no step, and waits for as long as Kafka refuses `dlq`.
      const partitions = (await this.read(group)).filter(({ topic }) => topic !== 'retry.dlq');
      // An end moves back if Kafka loses records meanwhile.
      for (const one of partitions)
        ends.set(idOf(one), Math.min(ends.get(idOf(one)) ?? Infinity, one.position + one.lag));
      if (partitions.every((one) => one.position >= ends.get(idOf(one))!)) return;
      await sleep(POLL_MS, undefined, { signal: this.stopping.signal });
    }
  }

  /** A group that is filling a restored database stands where that database says, not at its commit. */
  private async read(group: GroupName): Promise<PartitionLag[]> {
    const partitions = await this.reader.read([readingOf(group)]);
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
