import { Controller } from '@nestjs/common';
import type { CarriedEvent, Delivery } from '#contracts';
import { Database, StoredOffsets } from '#database';
import { Consume, KafkaTransport, Producer, unpack, type Batch } from '#kafka';
import { keepTrying } from '#runtime';
import { byAge } from '../jobs/job.js';
import { holdDeliveries } from './holding.repository.js';

const GROUP = 'held';
const ROW_BYTES = 1000;
const BYTES_PER_INSERT = 1 << 20;
/** Reading waits while this much of the unordered work is still to be inserted. */
const QUEUED_BYTES = 16 << 20;

interface Insert {
  deliveries: Delivery[];
  bytes: number;
}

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

function insertsOf(deliveries: readonly Delivery[]): Insert[] {
  const inserts: Insert[] = [];
  for (const delivery of deliveries) {
    let insert = inserts.at(-1);
    if (!insert || insert.bytes >= BYTES_PER_INSERT) {
      insert = { deliveries: [], bytes: 0 };
      inserts.push(insert);
    }
    const sharesBody = insert.deliveries.at(-1)?.event === delivery.event;
    insert.bytes += ROW_BYTES + (sharesBody ? 0 : delivery.event.body.length);
    insert.deliveries.push(delivery);
  }
  return inserts;
}

/**
 * Moves the `held` topic into the backlog table. While Postgres is away, the topic keeps it.
 * Healthy ordered endpoints pass here too, so the overflow of slow ones is inserted beside them, not ahead of them.
 */
@Controller()
export class HeldConsumer {
  private queued: { bytes: number; inserted: Promise<void> }[] = [];

  constructor(
    private readonly database: Database,
    private readonly producer: Producer,
    transport: KafkaTransport,
  ) {
    transport.watch(GROUP, {
      storedOffsets: new StoredOffsets(database, GROUP),
      assigned: () => {
        this.queued = [];
      },
    });
  }

  @Consume({ group: GROUP, topics: ['held'] })
  async handle(batch: Batch): Promise<void> {
    const ordered: Delivery[] = [];
    const unordered: Delivery[] = [];
    for (const record of batch.records) {
      const pack = await unpack(record, this.producer);
      if (pack?.kind !== 'deliveries') continue;
      for (const delivery of pack.items) (delivery.ordered ? ordered : unordered).push(delivery);
    }
    for (const { deliveries } of insertsOf(ordered)) await holdDeliveries(this.database, deliveries);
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
