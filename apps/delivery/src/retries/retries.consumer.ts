import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import type { Delivery, Topic } from '#contracts';
import { Consume, KafkaTransport, Producer, readingOf, unpack, type Batch } from '#kafka';
import { bytesOf, PendingCommit } from '../tasks/task.js';
import { DLQ_RELAY_TOPIC, DlqRelay } from './dlq-relay.service.js';
import { tierFor, timerMs, unreadMs } from './tiers.js';

const GROUP = 'retries';
const WAITING_BYTES = 32 << 20;

/** Moves a retry through ever shorter delay topics, the tiers, until it is due, and then back onto `deliveries`. */
@Controller()
export class RetriesConsumer {
  private readonly waiting = new Map<NodeJS.Timeout, () => void>();
  private waitingBytes = 0;
  private handling: Promise<void> = Promise.resolve();

  constructor(
    private readonly producer: Producer,
    private readonly relay: DlqRelay,
    transport: KafkaTransport,
  ) {
    transport.watch(GROUP, {
      leavesUnread: ({ topic }) => topic === DLQ_RELAY_TOPIC && relay.full,
      handOver: async () => {
        this.waiting.forEach((forward) => forward());
        await this.handling.catch(() => undefined);
        await relay.handOver();
      },
    });
  }

  @Consume({
    ...readingOf(GROUP),
    notBefore: ({ topic, timestamp }) => unreadMs(topic) && timestamp + unreadMs(topic),
  })
  handle(batch: Batch): Promise<void> {
    this.handling = this.take(batch);
    return this.handling;
  }

  private async take(batch: Batch): Promise<void> {
    for (const record of batch.records) {
      if (record.topic === DLQ_RELAY_TOPIC) {
        this.relay.add(record, batch.deferCommit(record));
        continue;
      }
      const pack = await unpack(record, this.producer);
      if (pack?.kind !== 'deliveries') continue;
      const pendingCommit = new PendingCommit(pack.items.length, batch.deferCommit(record));
      for (const delivery of pack.items)
        if (batch.signal.aborted) this.forward(delivery, pendingCommit);
        else this.wait(delivery, record.topic, pendingCommit);
      while (this.waitingBytes > WAITING_BYTES) await sleep(20);
      await this.producer.room();
    }
  }

  private wait(delivery: Delivery, topic: Topic, pendingCommit: PendingCommit): void {
    const bytes = bytesOf(delivery);
    const forward = () => {
      clearTimeout(timer);
      this.waiting.delete(timer);
      this.waitingBytes -= bytes;
      this.forward(delivery, pendingCommit);
    };
    // A timer can fire a millisecond early.
    const timer = setTimeout(forward, timerMs(topic, delivery.due_at! - Date.now()) + 1);
    this.waiting.set(timer, forward);
    this.waitingBytes += bytes;
  }

  private forward(delivery: Delivery, pendingCommit: PendingCommit): void {
    const remainingMs = delivery.due_at! - Date.now();
    const written =
      remainingMs > 0
        ? this.producer.pack(tierFor(remainingMs), 'deliveries', delivery)
        : this.producer.pack('deliveries', 'deliveries', delivery, delivery.endpoint_id);
    void written.then(() => pendingCommit.done());
  }
}
