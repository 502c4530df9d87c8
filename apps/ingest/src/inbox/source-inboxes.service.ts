import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Topic } from '#contracts';
import { Settings } from '#database';
import {
  committedOffsets,
  existingTopics,
  KafkaTransport,
  SOURCE_INBOXES_GROUP,
  type Batch,
  type KafkaRecord,
} from '#kafka';
import { Batcher, CONFIG, keepTrying, Timers, type Config } from '#runtime';
import { Inbox } from './inbox.service.js';
import { sourceIdOf } from './record-message.js';

/** A topic that an operator deletes or makes anew is noticed this soon. */
const CHECK_MS = 30_000;
/** Changes that come together cost one rebalance. */
const LINGER_MS = 100;

/** Reads the sources' own inboxes in one consumer group, and what version 0.1.0 left waiting on `loads`. */
@Injectable()
export class SourceInboxes implements OnApplicationBootstrap, OnModuleDestroy {
  private wanted: Topic[] = [];
  private subscribed: Topic[] = [];
  /** The partitions, by former group, in which this process is past all that the group had read. */
  private readonly passed = new Set<string>();
  private readonly timers = new Timers();
  private readonly adjustments = new Batcher(
    () => keepTrying("read the sources' inboxes", () => this.adjust(), this.timers.signal).catch(() => undefined),
    LINGER_MS,
  );

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly settings: Settings,
    private readonly transport: KafkaTransport,
    private readonly inbox: Inbox,
  ) {}

  onApplicationBootstrap(): void {
    this.settings.onChange(() => {
      if (this.topicsOfSources().join() !== this.wanted.join()) void this.adjustments.add();
    });
    this.timers.every("check the sources' inboxes", CHECK_MS, () => this.adjustments.add());
  }

  async onModuleDestroy(): Promise<void> {
    void this.timers.stop();
    await this.transport.unsubscribe(SOURCE_INBOXES_GROUP);
  }

  private topicsOfSources(): Topic[] {
    const sources = [...this.settings.sources.values()];
    const inboxes = sources.filter(({ options }) => options.inbox).map(({ id }): Topic => `inbox.${id}`);
    return sources.some(({ options }) => options.queued) ? [...inboxes, 'loads'] : inboxes;
  }

  private async adjust(): Promise<void> {
    this.wanted = this.topicsOfSources();
    // One missing topic would stop the consumer of all.
    const topics = this.wanted.length > 0 ? await existingTopics(this.config, this.wanted) : [];
    if (topics.join() === this.subscribed.join()) return;
    await this.transport.unsubscribe(SOURCE_INBOXES_GROUP);
    this.subscribed = topics;
    if (topics.length > 0 && !this.timers.stopped)
      this.transport.subscribe({ group: SOURCE_INBOXES_GROUP, topics, optional: true, bulk: true }, (batch) =>
        this.take(batch),
      );
  }

  /** Version 0.1.0 had a group for each source. This group starts at the beginning, and skips what those had read. */
  private async take(batch: Batch): Promise<void> {
    await this.settings.confirmPatiently();
    const formerOffsets = new Map<string, Map<number, number>>();
    const records: KafkaRecord[] = [];
    for (const record of batch.records) {
      const sourceId = sourceIdOf(record) ?? '';
      const isQueued = record.topic === 'loads';
      if (isQueued && !this.settings.sources.has(sourceId)) continue;
      const group = `${isQueued ? 'loads' : 'ingest'}.${sourceId}`;
      const place = `${group}/${record.partition}`;
      if (!this.passed.has(place)) {
        const offsets = formerOffsets.get(group) ?? (await committedOffsets(this.config, group, record.topic));
        formerOffsets.set(group, offsets);
        if (record.offset < (offsets.get(record.partition) ?? -1)) continue;
        this.passed.add(place);
      }
      records.push(record);
    }
    await this.inbox.take({ ...batch, records });
  }
}
