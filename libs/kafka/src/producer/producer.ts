import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { PartitionCounts, type Bytes, type PackItem, type PackKind, type Topic } from '#contracts';
import { addReadinessCheck, CONFIG, within, type Config } from '#runtime';
import { prefixed } from '../client.js';
import { BlockedTopicError } from './blocked-topics.js';
import { ProduceRequest, sizeOf } from './produce-request.js';
import { Writer } from './writer.js';

const REQUEST_BYTES = 900 << 10;
/** Requests that may wait before {@link Producer.room} makes a caller wait. */
const QUEUED_REQUESTS = 8;
const RECORD_OVERHEAD_BYTES = 200;
const STALLED_MS = 3000;

export interface OutgoingRecord {
  key?: string;
  /** Chooses the partition in the key's place. */
  partitionKey?: string;
  value: Bytes;
  headers?: Record<string, string>;
  /** In milliseconds. */
  timestamp?: number;
}

/**
 * Batches by itself: one request is in flight, and whatever is sent meanwhile goes in the next.
 * A send never fails. It resolves once all in-sync replicas have the record, and sends resolve in the order they were made.
 * While one topic is blocked, the records of the others are still written, and the process is not ready.
 */
@Injectable()
export class Producer implements OnApplicationShutdown {
  /** The least time from a request with several records to the next. */
  gapMs = 0;
  private readonly writer: Writer;
  private readonly dropCheck: () => void;
  private readonly requests: ProduceRequest[] = [];
  private open: ProduceRequest | undefined;
  private acknowledged = Promise.resolve();
  /** While {@link attempt} runs, the topics that were sent to. */
  private attempted: Set<Topic> | undefined;
  /** Counts requests. Records without a key go to the next partition with each. */
  private rounds = 0;
  private lastMessages = 0;
  private progressAt = 0;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly counts: PartitionCounts,
  ) {
    this.writer = new Writer(config);
    this.dropCheck = addReadinessCheck(
      () => this.writer.blocked.fault ?? (this.stalled ? this.writer.lastFailure : undefined),
    );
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

  send(topic: Topic, { key, partitionKey = key, value, headers, timestamp }: OutgoingRecord): Promise<void> {
    const partition = this.partitionFor(topic, partitionKey);
    const bytes = value.length + RECORD_OVERHEAD_BYTES;
    this.noteAttempt(topic);
    const request = this.requestWithRoom(bytes);
    request.addMessage(topic, partition, { key, value, headers, partition, timestamp }, bytes);
    return request.acknowledged.promise;
  }

  /** Sends an item of an internal topic, in one record with its neighbours. */
  pack<Kind extends PackKind>(topic: Topic, kind: Kind, item: PackItem<Kind>, key?: string): Promise<void> {
    const partition = this.partitionFor(topic, key);
    this.noteAttempt(topic);
    // An event's items stay in one request, or each further request would carry its body again.
    const request = this.open?.hasRoomForSame(item) ? this.open : this.requestWithRoom(sizeOf(item));
    request.addItem(topic, partition, kind, item);
    return request.acknowledged.promise;
  }

  /**
   * Runs `write` for a caller that can pass a failure on, such as a request. A send to a blocked topic
   * throws a {@link BlockedTopicError}, and `durable` waits for no topic but those that `write` sent to.
   */
  attempt<Result>(write: () => Result): { result: Result; durable: Promise<void> } {
    const topics = new Set<Topic>();
    this.attempted = topics;
    try {
      return { result: write(), durable: this.durableOn(topics) };
    } finally {
      this.attempted = undefined;
    }
  }

  /** Within {@link attempt}, throws before anything is sent if one of these topics is blocked. */
  checkTopics(topics: Iterable<Topic>): void {
    for (const topic of topics) this.noteAttempt(topic);
  }

  /** Resolves once all that has been sent so far is acknowledged. */
  flushed(): Promise<void> {
    return this.acknowledged;
  }

  /** As {@link flushed}, but it waits for no other topic that is blocked. */
  flushedTo(topics: Iterable<Topic>): Promise<void> {
    const tried = this.requests.at(-1)?.tried.promise ?? Promise.resolve();
    return tried.then(() => this.writer.blocked.written(topics));
  }

  /** Nothing while little is queued, else a promise to wait for. A caller that does not await its sends must await this. */
  room(): Promise<void> | undefined {
    return this.roomToAttempt() ?? this.writer.blocked.room();
  }

  /** As {@link room}, for {@link attempt}, which adds nothing to the records that wait for a blocked topic. */
  roomToAttempt(): Promise<void> | undefined {
    return this.requests.at(-QUEUED_REQUESTS)?.tried.promise;
  }

  async onApplicationShutdown(): Promise<void> {
    this.dropCheck();
    await within(
      STALLED_MS,
      this.flushed().then(() => this.writer.close()),
    ).catch(() => undefined);
  }

  /** The callers of one request share a promise, and so can share its deadline too. */
  private durableOn(topics: Set<Topic>): Promise<void> {
    const shared = this.requests.at(-1)?.durableOn;
    const key = [...topics].join();
    const durable = shared?.get(key) ?? this.flushedTo(topics);
    shared?.set(key, durable);
    return durable;
  }

  private noteAttempt(topic: Topic): void {
    if (!this.attempted) return;
    const fault = this.writer.blocked.faultOf(topic);
    if (fault) throw new BlockedTopicError(fault);
    this.attempted.add(topic);
  }

  private requestWithRoom(bytes: number): ProduceRequest {
    if (this.open && this.open.bytes + bytes <= REQUEST_BYTES) return this.open;
    this.open = new ProduceRequest();
    this.acknowledged = this.open.acknowledged.promise;
    this.requests.push(this.open);
    if (this.requests.length === 1) void this.writeAll();
    return this.open;
  }

  private async writeAll(): Promise<void> {
    for (let request = this.requests[0]; request; request = this.requests[0]) {
      const waitMs = this.lastMessages > 1 && request === this.open ? this.progressAt + this.gapMs - Date.now() : 0;
      this.progressAt = Date.now() + Math.max(0, waitMs);
      await (waitMs > 0 ? sleep(Math.min(waitMs, this.gapMs)) : new Promise(setImmediate));
      this.lastMessages = request.messages;
      if (request === this.open) this.open = undefined;
      this.rounds++;
      for (const writes of request.seal()) {
        await this.writer.write(writes);
        this.progressAt = Date.now();
      }
      this.requests.shift();
      request.tried.resolve();
      this.writer.blocked.whenAllWritten(request.acknowledged.resolve);
    }
  }
}
