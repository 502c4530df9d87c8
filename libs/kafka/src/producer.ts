import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import kafkajs, { type Producer as KafkaProducer } from 'kafkajs';
import { PartitionCounts, type PackItem, type PackKind, type Topic } from '#contracts';
import { CONFIG, persist, within, type Config } from '#runtime';
import { createKafka, prefixed } from './client.js';
import { ProduceRequest, sizeOf, type PartitionWrite } from './produce-request.js';

const REQUEST_BYTES = 900 << 10;
/** Requests that may wait before {@link Producer.room} holds a caller back. */
const QUEUED_REQUESTS = 8;
const STALLED_MS = 3000;

export interface OutgoingRecord {
  key?: string;
  value: Buffer;
  headers?: Record<string, string>;
  /** In milliseconds. */
  timestamp?: number;
}

/**
 * Batches by itself: one request is in flight, and whatever is sent meanwhile goes in the next.
 * A send never fails. It resolves once all in-sync replicas have the record, and sends resolve in the order they were made.
 */
@Injectable()
export class Producer implements OnApplicationShutdown {
  /** The least time from a request with several records to the next. */
  gapMs = 0;
  private readonly client: KafkaProducer;
  private connected = false;
  private readonly requests: ProduceRequest[] = [];
  private open: ProduceRequest | undefined;
  private rounds = 0;
  private lastMessages = 0;
  private progressAt = 0;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly counts: PartitionCounts,
  ) {
    this.client = createKafka(config).producer({
      // kafkajs's own retry, and its idempotent mode, acknowledge records that a change of leader has lost.
      retry: { retries: 0 },
      idempotent: false,
      allowAutoTopicCreation: false,
      createPartitioner: () => (given) => given.message.partition!,
    });
  }

  /** Whether Kafka has left a request unanswered for so long that it must be away. */
  get stalled(): boolean {
    return this.requests.length > 0 && Date.now() - this.progressAt > STALLED_MS;
  }

  /** A topic's name on the cluster. */
  nameOf(topic: Topic): string {
    return prefixed(this.config, topic);
  }

  partitionFor(topic: Topic, key: string | undefined): number {
    return (key === undefined ? this.rounds : crc32(key)) % this.counts.partitionsOf(topic);
  }

  send(topic: Topic, { key, value, headers, timestamp }: OutgoingRecord): Promise<void> {
    const partition = this.partitionFor(topic, key);
    const bytes = value.length + 200;
    const request = this.requestWithRoom(bytes);
    // kafkajs declares a string but does arithmetic with it.
    request.addMessage(topic, partition, { key, value, headers, partition, timestamp: timestamp as never }, bytes);
    return request.acknowledged.promise;
  }

  /** Sends an item of an internal topic, in one record with its neighbours. */
  pack<Kind extends PackKind>(topic: Topic, kind: Kind, item: PackItem<Kind>, key?: string): Promise<void> {
    const partition = this.partitionFor(topic, key);
    const request = this.requestWithRoom(sizeOf(item));
    request.addItem(topic, partition, kind, item);
    return request.acknowledged.promise;
  }

  /** Resolves once all that has been sent so far is acknowledged. */
  flushed(): Promise<void> {
    return this.requests.at(-1)?.acknowledged.promise ?? Promise.resolve();
  }

  /** Nothing while little is queued, else a promise to wait for. A caller that does not await its sends must await this. */
  room(): Promise<void> | undefined {
    return this.requests.at(-QUEUED_REQUESTS)?.acknowledged.promise;
  }

  async onApplicationShutdown(): Promise<void> {
    await within(
      STALLED_MS,
      this.flushed().then(() => this.client.disconnect()),
    ).catch(() => undefined);
  }

  private requestWithRoom(bytes: number): ProduceRequest {
    if (this.open && this.open.bytes + bytes <= REQUEST_BYTES) return this.open;
    this.open = new ProduceRequest();
    if (this.requests.push(this.open) === 1) void this.writeAll();
    return this.open;
  }

  private async writeAll(): Promise<void> {
    for (let request; (request = this.requests[0]);) {
      const waitMs = this.lastMessages > 1 && request === this.open ? this.progressAt + this.gapMs - Date.now() : 0;
      this.progressAt = Date.now() + Math.max(0, waitMs);
      await (waitMs > 0 ? sleep(Math.min(waitMs, this.gapMs)) : new Promise(setImmediate));
      this.lastMessages = request.messages;
      if (request === this.open) this.open = undefined;
      this.rounds++;
      const writes = request.seal();
      // After a failure each partition is tried by itself, so that healthy ones get at most one repeat.
      await this.write(writes).catch(() =>
        Promise.all(writes.map((write) => persist('write to Kafka', () => this.write([write])))),
      );
      this.requests.shift();
      request.acknowledged.resolve();
    }
  }

  private async write(writes: PartitionWrite[]): Promise<void> {
    if (!this.connected) await this.client.connect();
    this.connected = true;
    const topicMessages = writes.map(({ topic, messages }) => ({ topic: this.nameOf(topic), messages }));
    const answers = await this.client.sendBatch({
      topicMessages,
      acks: -1,
      timeout: 10_000,
      compression: kafkajs.CompressionTypes[this.config.kafkaCompression === 'lz4' ? 'LZ4' : 'None'],
    });
    // kafkajs leaves out a partition that has no leader, and says nothing.
    if (answers.length !== writes.length) throw new Error('a partition has no leader');
  }
}
