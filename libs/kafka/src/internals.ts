// Two changes to kafkajs 2.2.4 that its public API has no room for. They are why its version is pinned.
import { createRequire } from 'node:module';
import kafkajs, { type Assigner, type PartitionAssigner, type TopicOffsets, type TopicPartitionOffset } from 'kafkajs';

/** The part of kafkajs's ConsumerGroup that we use. */
export interface Group {
  assigners: (Assigner & { aroundJoin?: AroundJoin })[];
  offsetManager: { resolveOffsets(): Promise<void>; committedOffsets(): Record<string, Record<number, string>> };
  joinAndSync(this: Group): Promise<void>;
  assigned(): { topic: string; partitions: number[] }[];
  heartbeat(options: { interval: number }): Promise<void>;
  commitOffsets(offsets: {
    topics: { topic: string; partitions: Pick<TopicOffsets['partitions'][number], 'partition' | 'offset'>[] }[];
  }): Promise<void>;
  seek(position: TopicPartitionOffset): void;
  pause(partitions: { topic: string; partitions: number[] }[]): void;
  resume(partitions: { topic: string; partitions: number[] }[]): void;
}

export type AroundJoin = (group: Group, join: () => Promise<void>) => Promise<void>;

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
  return this.assigners[0]?.aroundJoin?.(this, join) ?? join();
};

/** The default assigner. It is the one object of ours that the group holds, so it carries the hook. */
export const assignerWith =
  (aroundJoin: AroundJoin): PartitionAssigner =>
  (options) => ({ ...kafkajs.PartitionAssigners.roundRobin(options), aroundJoin });
