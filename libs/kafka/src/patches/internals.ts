// The private parts of kafkajs that we rely on: their types, and two functions that reach into them.
import type { Socket } from 'node:net';
import type { Assigner, Batch, Broker, Cluster, Kafka, KafkaMessage, TopicPartitionOffset } from 'kafkajs';
import type { KafkaRecord } from '../consumer/batch.js';

export interface Commit {
  partition: number;
  offset: string;
  metadata: string | null;
}

export interface Connection {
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
  assigners: Assigner[];
  offsetManager: { resolveOffsets(): Promise<void>; committedOffsets(): Record<string, Record<number, string>> };
  maxWaitTime: number;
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

/** Closes the connections on which a fetch is waiting. A broker would answer nothing else on them until it is over. */
export function dropWaitingFetches({ cluster }: Group): void {
  for (const { connectionPool } of Object.values(cluster.brokerPool.brokers)) {
    const [, fetches] = connectionPool.pool;
    if (fetches.requestQueue.inflight.size > 0) fetches.socket?.destroy(new Error('the fetch is no longer wanted'));
  }
}

/** The connections behind a client, for questions that the admin client needs many requests for. */
export function clusterOf(kafka: Kafka): Cluster {
  const create = Object.getOwnPropertySymbols(kafka).find(({ description }) => description?.endsWith('createCluster'));
  const options = { allowAutoTopicCreation: false, metadataMaxAge: 300_000 };
  return (Reflect.get(kafka, create!) as (options: object) => Cluster)(options);
}
