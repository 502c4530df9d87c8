import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import type { CarriedEvent, Delivery } from '#contracts';
import { Database, Settings } from '#database';
import { Consume, KafkaTransport, Producer, unpack, type Batch, type KafkaRecord } from '#kafka';
import { within } from '#runtime';
import { Drainer } from '../backlog/drainer.service.js';
import { Health } from '../health/health.service.js';
import { findSuperseded } from '../retries/superseded.repository.js';
import { Settler } from '../sending/settler.service.js';
import { bytesOf, Ticket } from './job.js';
import { Lanes } from './lanes.service.js';
import { DELIVERY_GROUP, Ownership } from './ownership.service.js';

/** With more than this waiting, reading gives way to sending for as long as that keeps the process busy. */
const BUSY_BYTES = 8 << 20;
const BUSY_SHARE = 0.7;
const LAST_WRITE_MS = 3000;

/** Only enqueues: sends finish out of order, and a record is committed when the last of its deliveries is settled. */
@Controller()
export class DeliveriesConsumer {
  private addedSinceCheck = 0;

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly producer: Producer,
    private readonly ownership: Ownership,
    private readonly lanes: Lanes,
    private readonly settler: Settler,
    private readonly drainer: Drainer,
    private readonly health: Health,
    transport: KafkaTransport,
  ) {
    transport.watch(DELIVERY_GROUP, {
      assigned: (partitions) => {
        ownership.partitions = new Set(partitions.map(({ partition }) => partition));
        void health.restore((endpointId) => (ownership.owns(endpointId) ? lanes.of(endpointId) : undefined));
      },
      handOver: () => this.handOver(),
    });
  }

  @Consume({ group: DELIVERY_GROUP, topics: ['deliveries'] })
  async handle(batch: Batch): Promise<void> {
    const packs: [KafkaRecord, Delivery[]][] = [];
    // One partition after another would leave the lanes of the later ones empty meanwhile.
    for (const record of batch.records.toSorted((a, b) => a.timestamp - b.timestamp)) {
      const pack = await unpack(record, this.producer);
      if (pack?.kind === 'deliveries') packs.push([record, pack.items]);
    }
    const superseded = await this.catchUp(packs.flatMap(([, deliveries]) => deliveries));

    for (const [record, all] of packs) {
      const deliveries = superseded ? all.filter((delivery) => !superseded.has(delivery)) : all;
      if (deliveries.length === 0) continue;
      detachBodies(deliveries);
      const origin = new Ticket(deliveries.length, batch.hold(record));
      const queuedAt = Date.now();
      const jobs = deliveries.map((delivery) => ({ delivery, origin, queuedAt }));
      for (const job of jobs) this.addedSinceCheck += bytesOf(job);
      this.lanes.add(jobs);
      await this.settler.room();
      if (this.addedSinceCheck >= BUSY_BYTES / 8) await this.giveWay();
    }
  }

  /** Reads the settings that these deliveries need, and gives the retries that are no longer wanted. In doubt, none. */
  private async catchUp(deliveries: Delivery[]): Promise<Set<Delivery> | undefined> {
    const retries = deliveries.filter(({ settings_version }) => settings_version === undefined);
    if (retries.length > 0 || deliveries.some(({ settings_version }) => settings_version! > this.settings.version))
      await this.settings.confirm();
    return retries.length > 0 ? this.settings.ask(() => findSuperseded(this.database, retries)) : undefined;
  }

  /** A queue behind a slow receiver leaves the process idle, and must not stop the reading. One behind a busy process must. */
  private async giveWay(): Promise<void> {
    this.addedSinceCheck = 0;
    while (this.lanes.waiting.bytes > BUSY_BYTES) {
      const before = performance.eventLoopUtilization();
      await sleep(5);
      if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) return;
    }
  }

  private async handOver(): Promise<void> {
    this.ownership.partitions = undefined;
    await this.lanes.empty();
    await this.settler.idle();
    await within(LAST_WRITE_MS, Promise.all([this.drainer.flush(), this.health.flush()])).catch(() => undefined);
  }
}

/** A body that waits on a slow receiver must not keep its whole fetch in memory. */
function detachBodies(deliveries: Delivery[]): void {
  let last: CarriedEvent | undefined;
  for (const { event } of deliveries) if (event !== last) (last = event).body = Buffer.from(event.body);
}
