// Changes to kafkajs 2.2.4 that its public API has no room for. They are why its version is pinned.
import { createRequire } from 'node:module';
import kafkajs, {
  type Assigner,
  type Batch,
  type PartitionAssigner,
  type TopicOffsets,
  type TopicPartitionOffset,
} from 'kafkajs';

/** The part of kafkajs's ConsumerGroup that we use. */
export interface Group {
  assigners: (Assigner & { hooks?: GroupHooks })[];
  offsetManager: { resolveOffsets(): Promise<void>; committedOffsets(): Record<string, Record<number, string>> };
  maxWaitTime: number;
  minBytes: number;
  joinAndSync(this: Group): Promise<void>;
  fetch(this: Group, broker: string): Promise<Batch[]>;
  assigned(): { topic: string; partitions: number[] }[];
  heartbeat(options: { interval: number }): Promise<void>;
  commitOffsets(offsets: {
    topics: { topic: string; partitions: Pick<TopicOffsets['partitions'][number], 'partition' | 'offset'>[] }[];
  }): Promise<void>;
  seek(position: TopicPartitionOffset): void;
  pause(partitions: { topic: string; partitions: number[] }[]): void;
  resume(partitions: { topic: string; partitions: number[] }[]): void;
}

export interface GroupHooks {
  aroundJoin(group: Group, join: () => Promise<void>): Promise<void>;
  aroundFetch(group: Group, broker: string, fetch: () => Promise<Batch[]>): Promise<Batch[]>;
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(this: RequestQueue): void;
}

const internal = <Module>(path: string) => createRequire(import.meta.url)(`kafkajs/src/${path}`) as Module;

const queue = internal<{ prototype: RequestQueue }>('network/requestQueue').prototype;
const scheduleCheck = Reflect.get(queue, 'scheduleCheckPendingRequests');
// With nothing pending, kafkajs re-arms this timer a thousand times a second for ever.
queue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

const group = internal<{ prototype: Group }>('consumer/consumerGroup').prototype;
const joinAndSync = Reflect.get(group, 'joinAndSync');
// kafkajs has no hook before it gives its partitions up, and it also rejoins silently from inside a fetch.
group.joinAndSync = function () {
  const join = () => joinAndSync.call(this);
  return this.assigners[0]?.hooks?.aroundJoin(this, join) ?? join();
};

const fetchFrom = Reflect.get(group, 'fetch');
group.fetch = function (broker) {
  const fetch = () => fetchFrom.call(this, broker);
  return this.assigners[0]?.hooks?.aroundFetch(this, broker, fetch) ?? fetch();
};

/** The default assigner. It is the one object of ours that the group holds, so it carries the hooks. */
export const assignerWith =
  (hooks: GroupHooks): PartitionAssigner =>
  (options) => ({ ...kafkajs.PartitionAssigners.roundRobin(options), hooks });
