import { Injectable } from '@nestjs/common';
import { KafkaTransport, Producer } from '#kafka';

export const DELIVERY_GROUP = 'delivery';
export const HELD_GROUP = 'held';

/** An endpoint belongs to the process that reads its partition of `deliveries`. That makes its limits exact. */
@Injectable()
export class Ownership {
  /** False from the start of a hand-over until the next assignment is taken up. No request starts meanwhile. */
  sending = false;
  /** The partitions of the last assignment. */
  partitions: ReadonlySet<number> = new Set();

  constructor(
    private readonly transport: KafkaTransport,
    private readonly producer: Producer,
  ) {}

  /** False also when the group has not heard from this process for a while, and may have given its partitions away. */
  get active(): boolean {
    return this.sending && this.transport.consumer(DELIVERY_GROUP)?.inSession === true;
  }

  /** Whether no other process can have taken over this one's endpoints, or its partitions of `held`. */
  get undisputed(): boolean {
    return this.active && this.transport.consumer(HELD_GROUP)?.inSession === true;
  }

  owns(endpointId: string): boolean {
    return this.active && !this.hasLost(endpointId);
  }

  /** Whether an endpoint belongs to another process. During a hand-over it answers by the assignment before. */
  hasLost(endpointId: string): boolean {
    return !this.partitions.has(this.partitionOf(endpointId));
  }

  partitionOf(endpointId: string): number {
    return this.producer.partitionFor('deliveries', endpointId);
  }
}
