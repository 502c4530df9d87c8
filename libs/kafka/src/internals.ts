// Changes to kafkajs 2.2.4 that its public API has no room for. They are why its version is pinned.
import type { Socket } from 'node:net';
import type {
  Assigner,
  Batch,
  Broker,
  Cluster,
  Kafka,
  KafkaMessage,
  PartitionAssigner,
  TopicPartitionOffset,
} from 'kafkajs';
import type { KafkaRecord } from './batch.js';
import { internal } from './encoding.js';

export interface Commit {
  partition: number;
  offset: string;
  metadata: string | null;
}

interface Connection {
  socket?: Socket;
  chunks: Buffer[];
  bytesBuffered: number;
  bytesNeeded: number;
  requestQueue: { inflight: Map<number, unknown> };
  isConnected(): boolean;
  connect(this: Connection): Promise<boolean>;
}

/** The part of kafkajs's Broker that its types leave out. */
export interface BrokerInternals {
  versions: Record<number, { maxVersion: number } | undefined>;
  connectionPool: { pool: [others: Connection, fetches: Connection]; send(exchange: object): Promise<unknown> };
}

/** A batch as kafkajs holds it, with the records that it hides: aborted ones and transaction markers. */
export interface FetchedBatch extends Batch {
  messages: (KafkaMessage & Pick<KafkaRecord, 'unreadable'>)[];
  rawMessages: { batchContext?: { partitionLeaderEpoch: number; inflatedBytes: number } }[];
  isEmptyIncludingFiltered(): boolean;
}

/** The part of kafkajs's ConsumerGroup that we use. */
export interface Group {
  groupId: string;
  cluster: Cluster & { brokerPool: { brokers: Record<string, BrokerInternals> } };
  coordinator: Broker;
  assigners: (Assigner & { hooks?: GroupHooks })[];
  offsetManager: { resolveOffsets(): Promise<void>; committedOffsets(): Record<string, Record<number, string>> };
  maxWaitTime: number;
  minBytes: number;
  joinAndSync(this: Group): Promise<void>;
  fetch(this: Group, broker: string): Promise<FetchedBatch[]>;
  assigned(): { topic: string; partitions: number[] }[];
  heartbeat(options: { interval: number }): Promise<void>;
  recoverFromOffsetOutOfRange(this: Group, error: Error): Promise<void>;
  commitOffsets(offsets: { topics: { topic: string; partitions: Commit[] }[] }): Promise<void>;
  seek(position: TopicPartitionOffset): void;
  pause(partitions: { topic: string; partitions: number[] }[]): void;
  isPaused(topic: string, partition: number): boolean;
  resume(partitions: { topic: string; partitions: number[] }[]): void;
}

export interface GroupHooks {
  aroundJoin(group: Group, join: () => Promise<void>): Promise<void>;
  aroundFetch(group: Group, broker: string, fetch: () => Promise<FetchedBatch[]>): Promise<FetchedBatch[]>;
  aroundReset(reset: () => Promise<void>): Promise<void>;
}

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests(this: RequestQueue): void;
}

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

const recoverFromOffsetOutOfRange = Reflect.get(group, 'recoverFromOffsetOutOfRange');
group.recoverFromOffsetOutOfRange = function (error) {
  const reset = () => recoverFromOffsetOutOfRange.call(this, error);
  return this.assigners[0]?.hooks?.aroundReset(reset) ?? reset();
};

const connection = internal<{ prototype: Connection }>('network/connection').prototype;
const connect = Reflect.get(connection, 'connect');
// kafkajs would read the new socket's first bytes as the rest of an answer that the old one broke off.
connection.connect = function () {
  if (!this.isConnected()) Object.assign(this, { chunks: [], bytesBuffered: 0, bytesNeeded: 4 });
  return connect.call(this);
};

/** Closes the connections on which a fetch is waiting. A broker would answer nothing else on them until it is over. */
export function dropWaitingFetches({ cluster }: Group): void {
  for (const { connectionPool } of Object.values(cluster.brokerPool.brokers)) {
    const [, fetches] = connectionPool.pool;
    if (fetches.requestQueue.inflight.size > 0) fetches.socket?.destroy(new Error('the fetch is no longer wanted'));
  }
}

/** The first assigner is the one object of ours that the group holds, so it carries the hooks. */
export const withHooks =
  (assigner: PartitionAssigner, hooks: GroupHooks): PartitionAssigner =>
  (options) => ({ ...assigner(options), hooks });

/** The connections behind a client, for questions that the admin client needs many requests for. */
export function clusterOf(kafka: Kafka): Cluster {
  const create = Object.getOwnPropertySymbols(kafka).find(({ description }) => description?.endsWith('createCluster'));
  const options = { allowAutoTopicCreation: false, metadataMaxAge: 300_000 };
  return (Reflect.get(kafka, create!) as (options: object) => Cluster)(options);
}
