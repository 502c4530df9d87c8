import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Delivery } from '#contracts';
import { Producer } from '#kafka';

/** An event with this many endpoints is wide. */
export const WIDE_ENDPOINTS = 1000;
/** That is 25,000 deliveries a second, which is more than one delivery process sends. */
const REST_PER_DELIVERY_MS = 0.04;
const MOST_WAITING = 50_000;

/** Writes the deliveries of wide events one event at a time, with rests in which other stores' events pass. */
@Injectable()
export class WideEvents {
  private waiting = 0;
  private written: Promise<void> = Promise.resolve();

  constructor(private readonly producer: Producer) {}

  /** Only for deliveries that may be overtaken. Resolves once there is room for more. */
  async add(deliveries: readonly Delivery[]): Promise<void> {
    const earlier = this.written;
    this.waiting += deliveries.length;
    this.written = earlier.then(async () => {
      await this.producer.room();
      for (const one of deliveries) void this.producer.pack('deliveries', 'deliveries', one, one.endpoint_id);
      await sleep(deliveries.length * REST_PER_DELIVERY_MS);
      this.waiting -= deliveries.length;
    });
    if (this.waiting > MOST_WAITING) await earlier;
  }

  /** As the producer's `flushed`, with the deliveries that still wait here. */
  flushed(): Promise<void> {
    return this.waiting === 0 ? this.producer.flushed() : this.written.then(() => this.producer.flushed());
  }
}
