import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Producer } from '#kafka';
import { BackgroundQueue } from '#runtime';

/** An event with this many endpoints is wide. */
export const WIDE_ENDPOINTS = 1000;
/** That is 25,000 deliveries a second, which is more than one delivery process sends. */
const REST_PER_DELIVERY_MS = 0.04;
const MOST_WAITING = 50_000;

/** Writes the deliveries of wide events one event at a time, with rests in which other stores' events pass. */
@Injectable()
export class WideEvents {
  private readonly writes = new BackgroundQueue();

  constructor(private readonly producer: Producer) {}

  /** Only for deliveries that may be overtaken. Resolves once there is room for more. */
  async add(deliveries: readonly Delivery[]): Promise<void> {
    const earlier = this.writes.done;
    this.writes.add(deliveries.length, async () => {
      await this.producer.room();
      for (const one of deliveries) void this.producer.pack('deliveries', 'deliveries', one, one.endpoint_id);
      await sleep(deliveries.length * REST_PER_DELIVERY_MS);
    });
    if (this.writes.waiting > MOST_WAITING) await earlier;
  }

  /** As the producer's `flushed`, with the deliveries that still wait here. */
  flushed(): Promise<void> {
    return this.writes.waiting === 0 ? this.producer.flushed() : this.writes.done.then(() => this.producer.flushed());
  }
}
