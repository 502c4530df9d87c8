import { Injectable } from '@nestjs/common';
import { KafkaTransport, Producer } from '#kafka';

export const DELIVERY_GROUP = 'delivery';

/** An endpoint belongs to the process that reads its partition of `deliveries`. That makes its limits exact. */
@Injectable()
export class Ownership {
  /** Undefined from the start of a hand-over until the next assignment. */
  partitions: ReadonlySet<number> | undefined;

  constructor(
    private readonly transport: KafkaTransport,
    private readonly producer: Producer,
  ) {}

  /** False also when the group has not heard from this process for a while, and may have given its partitions away. */
  get active(): boolean {
    return this.partitions !== undefined && this.transport.consumer(DELIVERY_GROUP)?.inSession === true;
  }

  owns(endpointId: string): boolean {
    return this.active && this.partitions!.has(this.producer.partitionFor('deliveries', endpointId));
  }
}
