import { Controller } from '@nestjs/common';
import type { CarriedEvent, Delivery } from '#contracts';
import { Database, StoredOffsets } from '#database';
import { Consume, KafkaTransport, Producer, readingOf, unpack, type Batch } from '#kafka';
import { keepTrying } from '#runtime';
import { holdDeliveries } from '../backlog/holding.repository.js';
import { insertsOf, type Insert } from '../backlog/inserts.js';
import { byAge } from '../tasks/task.js';
import { HELD_GROUP } from '../ownership/ownership.service.js';
import { Bypass } from './bypass.service.js';

/** Reading waits while this much of the unordered work is still to be inserted. */
const QUEUED_BYTES = 16 << 20;

/** Puts the deliveries of an event together, from whichever partition, so that its body is stored once. */
function byEvent(deliveries: readonly Delivery[]): Delivery[] {
  const events = new Map<string, CarriedEvent>();
  for (const delivery of deliveries) {
    const key = `${delivery.event.id}${delivery.event.accepted_at}`;
    if (!events.has(key)) events.set(key, { ...delivery.event, body: Buffer.from(delivery.event.body) });
    delivery.event = events.get(key)!;
  }
  return deliveries.toSorted(byAge);
}

/**
 * A new ordered delivery enters this service here, and so does an unordered one that has to wait. The {@link Bypass}
 * sends some ordered ones at once, and the rest become rows of the backlog. While Postgres is away, the topic keeps them.
 * Unordered ones are inserted in the background, so that a slow receiver's thousands delay no ordered endpoint.
 */
@Controller()
export class HeldConsumer {
  private queued: { bytes: number; inserted: Promise<void> }[] = [];

  constructor(
    private readonly database: Database,
    private readonly producer: Producer,
    private readonly bypass: Bypass,
    transport: KafkaTransport,
  ) {
    transport.watch(HELD_GROUP, {
      storedOffsets: new StoredOffsets(database, HELD_GROUP),
      assigned: () => {
        this.queued = [];
      },
      handOver: () => bypass.giveUp(),
    });
  }

  @Consume(readingOf(HELD_GROUP))
  async handle(batch: Batch): Promise<void> {
    const ordered: Delivery[] = [];
    const unordered: Delivery[] = [];
    for (const record of batch.records) {
      const pack = await unpack(record, this.producer);
      if (pack?.kind !== 'deliveries') continue;
      for (const delivery of pack.items) (delivery.ordered ? ordered : unordered).push(delivery);
    }
    const waiting = await this.bypass.startOrGiveBack(ordered, batch);
    for (const { deliveries } of insertsOf(waiting)) await holdDeliveries(this.database, deliveries);
    for (const insert of insertsOf(byEvent(unordered))) batch.commitAfter(this.enqueue(insert, batch.signal));
    while (this.queued.reduce((sum, { bytes }) => sum + bytes, 0) > QUEUED_BYTES) await this.queued[0]!.inserted;
  }

  private enqueue({ deliveries, bytes }: Insert, handingOver: AbortSignal): Promise<void> {
    const { queued } = this;
    const inserted = (queued.at(-1)?.inserted ?? Promise.resolve()).then(async () => {
      await keepTrying('add to the backlog', () => holdDeliveries(this.database, deliveries), handingOver);
      void queued.shift();
    });
    queued.push({ bytes, inserted });
    return inserted;
  }
}
