import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { RETRY_TIERS, type Delivery, type Topic } from '#contracts';
import { Consume, KafkaTransport, Producer, unpack, type Batch } from '#kafka';
import { bytesOf, Ticket } from '../jobs/job.js';
import { DLQ_RELAY_TOPIC, DlqRelay } from './dlq-relay.service.js';
import { tierFor, timerMs, unreadMs } from './ladder.js';

const GROUP = 'retries';
const WAITING_BYTES = 32 << 20;

/** Only waits: a retry goes down the tiers until it is due, and then back onto `deliveries`. */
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
        this.waiting.forEach((moveOn) => moveOn());
        await this.handling.catch(() => undefined);
        await relay.handOver();
      },
    });
  }

  @Consume({
    group: GROUP,
    topics: [...RETRY_TIERS.map(({ topic }) => topic), DLQ_RELAY_TOPIC],
    notBefore: ({ topic, timestamp }) => unreadMs(topic) && timestamp + unreadMs(topic),
  })
  handle(batch: Batch): Promise<void> {
    return (this.handling = this.take(batch));
  }

  private async take(batch: Batch): Promise<void> {
    for (const record of batch.records) {
      if (record.topic === DLQ_RELAY_TOPIC) {
        this.relay.add(record, batch.deferCommit(record));
        continue;
      }
      const pack = await unpack(record, this.producer);
      if (pack?.kind !== 'deliveries') continue;
      const ticket = new Ticket(pack.items.length, batch.deferCommit(record));
      for (const delivery of pack.items)
        if (batch.signal.aborted) this.moveOn(delivery, ticket);
        else this.wait(delivery, record.topic, ticket);
      while (this.waitingBytes > WAITING_BYTES) await sleep(20);
      await this.producer.room();
    }
  }

  private wait(delivery: Delivery, topic: Topic, ticket: Ticket): void {
    const bytes = bytesOf(delivery);
    const moveOn = () => {
      clearTimeout(timer);
      this.waiting.delete(timer);
      this.waitingBytes -= bytes;
      this.moveOn(delivery, ticket);
    };
    // A timer can fire a millisecond early.
    const timer = setTimeout(moveOn, timerMs(topic, delivery.due_at! - Date.now()) + 1);
    this.waiting.set(timer, moveOn);
    this.waitingBytes += bytes;
  }

  private moveOn(delivery: Delivery, ticket: Ticket): void {
    const remainingMs = delivery.due_at! - Date.now();
    const written =
      remainingMs > 0
        ? this.producer.pack(tierFor(remainingMs), 'deliveries', delivery)
        : this.producer.pack('deliveries', 'deliveries', delivery, delivery.endpoint_id);
    void written.then(() => ticket.done());
  }
}
