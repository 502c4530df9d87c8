import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Topic } from '#contracts';
import { Settings } from '#database';
import { KafkaTransport, type BatchHandler } from '#kafka';
import { Batcher } from '#runtime';
import { Inbox } from '../inbox/inbox.service.js';
import { Filler } from '../loads/filler.service.js';

/**
 * Keeps a consumer group for each source's own inbox, and one for its share of `loads`. With offsets of its own,
 * a source whose shop is down just stays behind in Kafka: it holds no memory and stands in nobody's way.
 */
@Injectable()
export class SourceConsumers implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly running = new Set<string>();
  private readonly adjustments = new Batcher(() => this.adjust());
  private stopped = false;

  constructor(
    private readonly settings: Settings,
    private readonly transport: KafkaTransport,
    private readonly inbox: Inbox,
    private readonly filler: Filler,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    this.settings.onChange(() => void this.adjustments.add());
    await this.adjustments.add();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    await this.adjustments.add();
  }

  private async adjust(): Promise<void> {
    const wanted = new Map<string, [Topic, BatchHandler]>();
    for (const { id, options } of this.stopped ? [] : this.settings.sources.values()) {
      if (options.inbox) wanted.set(`ingest.${id}`, [`inbox.${id}`, (batch) => this.inbox.take(batch, id)]);
      if (options.queued) wanted.set(`loads.${id}`, ['loads', (batch) => this.filler.fill(batch, id)]);
    }
    for (const [group, [topic, handler]] of wanted) {
      if (!this.running.has(group)) this.transport.subscribe({ group, topics: [topic], optional: true }, handler);
      this.running.add(group);
    }
    const unwanted = [...this.running].filter((group) => !wanted.has(group));
    for (const group of unwanted) this.running.delete(group);
    await Promise.all(unwanted.map((group) => this.transport.unsubscribe(group)));
  }
}
