import { Controller } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Database } from '#database';
import { Consume, Producer, unpack, type Batch } from '#kafka';
import { holdDeliveries } from './holding.repository.js';

/** An event that several endpoints share is one body in a pack, but one in each row. */
const BYTES_PER_INSERT = 4 << 20;

/** Moves the `held` topic into the backlog table. While Postgres is away, the topic keeps it. */
@Controller()
export class HeldConsumer {
  constructor(
    private readonly database: Database,
    private readonly producer: Producer,
  ) {}

  @Consume({ group: 'held', topics: ['held'] })
  async handle(batch: Batch): Promise<void> {
    let deliveries: Delivery[] = [];
    let bytes = 0;
    for (const record of batch.records) {
      const pack = await unpack(record, this.producer);
      for (const delivery of pack?.kind === 'deliveries' ? pack.items : []) {
        deliveries.push(delivery);
        if ((bytes += delivery.event.body.length) < BYTES_PER_INSERT) continue;
        await holdDeliveries(this.database, deliveries);
        [deliveries, bytes] = [[], 0];
      }
    }
    if (deliveries.length > 0) await holdDeliveries(this.database, deliveries);
  }
}
