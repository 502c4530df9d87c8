import type { Timers } from '#runtime';
import type { Group } from '../patches/index.js';
import type { Subscription } from './batch.js';
import { rejoinNeeded, type Fetches } from './fetches.js';

export const SESSION_MS = 8000;
/** A heartbeat is how a member learns of a rebalance, and the whole group waits for the last to learn. */
const HEARTBEAT_MS = 80;
/** For groups whose work nobody waits on or of which there may be hundreds, and for a member that has all the work. */
const SLOW_HEARTBEAT_MS = 1000;

/** A member that has every partition may hear of a rebalance late, because no partition stands still meanwhile. */
function ownsEverything(group: Group, topics: readonly string[]): boolean {
  const owned = new Map(group.assigned().map(({ topic, partitions }) => [topic, partitions.length]));
  return topics.every((name) => owned.get(name) === group.cluster.findTopicPartitionMetadata(name).length);
}

/** Keeps a member in its group, and knows when the group last heard from it. */
export class Session {
  private heardAt = 0;

  /** `topics` are the subscription's, by their names on the cluster. */
  constructor(
    private readonly subscription: Subscription,
    private readonly topics: readonly string[],
  ) {}

  /** Whether the group has heard from this member so recently that it cannot have given its partitions away. */
  get isFresh(): boolean {
    return Date.now() - this.heardAt < SESSION_MS / 2;
  }

  noteHeard(): void {
    this.heardAt = Date.now();
  }

  /** They go on until `timers` are stopped. */
  startHeartbeats(timers: Timers, group: Group, fetches: Fetches): void {
    const { optional, lingerMs, notBefore } = this.subscription;
    const isSlow = optional || lingerMs || notBefore || ownsEverything(group, this.topics);
    timers.every('heartbeat', isSlow ? SLOW_HEARTBEAT_MS : HEARTBEAT_MS, () =>
      group.heartbeat({ interval: 0 }).catch((error: Error & { type?: string }) => {
        // During a rebalance a heartbeat is answered with an error, but it still keeps the member alive.
        if (error.type === 'REBALANCE_IN_PROGRESS') this.noteHeard();
        // A join also finds the coordinator again, and so mends whatever else a heartbeat can fail for.
        fetches.interrupt(rejoinNeeded());
      }),
    );
  }
}
