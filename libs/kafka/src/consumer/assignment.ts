import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Topic } from '#contracts';
import { keepTrying } from '#runtime';
import type { FetchedBatch, Group } from '../patches/index.js';
import type { AssignedPartition, Batch, BatchHandler, KafkaRecord, OwnershipHooks, Subscription } from './batch.js';
import type { LogVersion } from './log-versions.js';
import type { OffsetTracker } from './offset-tracker.js';

/** Fetching waits while this much is queued for the handler. */
const QUEUE_BYTES = 4 << 20;
/** A paced queue drains slowly, and the records of a quiet partition have to get through it. */
const PACED_QUEUE_BYTES = 256 << 10;
const RECORD_OVERHEAD_BYTES = 200;
const SHORTEST_PAUSE_MS = 500;

const bytesOf = ({ value }: KafkaRecord) => (value?.length ?? 0) + RECORD_OVERHEAD_BYTES;

export interface OwnedPartition extends AssignedPartition {
  /** The topic's name on the cluster. */
  name: string;
  offsets: OffsetTracker;
  /** The log in which those offsets are known to be valid. */
  version: LogVersion;
  /** The note that commits carry, and the text that stands for it in them. */
  committedNote: { note: string; text: string };
}

/** One consumer's partitions from one join to the next: it feeds their records to the handler and tracks their offsets. */
export class Assignment {
  /** Runs while the handler has work. */
  private handling: Promise<void> | undefined;
  private readonly ending = new AbortController();
  private readonly byName = new Map<string, OwnedPartition[]>();
  private readonly byTopic = new Map<Topic, OwnedPartition[]>();
  private queue: KafkaRecord[] = [];
  private queuedBytes = 0;
  private onRoom: (() => void)[] = [];
  private readonly tasksBetweenBatches: (() => void)[] = [];
  private deferredCommits = 0;
  private readonly pins = new Map<OwnedPartition, { offset: number; release: () => void }>();

  constructor(
    readonly group: Group,
    readonly partitions: readonly OwnedPartition[],
    private readonly subscription: Subscription,
    private readonly handler: BatchHandler,
    private readonly hooks: OwnershipHooks,
    private readonly onProgress: () => void,
  ) {
    setMaxListeners(0, this.ending.signal);
    for (const owned of partitions) {
      const siblings = this.byName.get(owned.name) ?? [];
      siblings[owned.partition] = owned;
      this.byName.set(owned.name, siblings);
      this.byTopic.set(owned.topic, siblings);
      // Another broker's fetch may have been under way across the join, and would move the position past unread records.
      this.seek(owned, owned.offsets.handled);
    }
  }

  get ended(): boolean {
    return this.ending.signal.aborted;
  }

  get full(): boolean {
    return this.queuedBytes >= (this.subscription.admit ? PACED_QUEUE_BYTES : QUEUE_BYTES);
  }

  /** Resolves when the queue next gets shorter. */
  room(): Promise<void> {
    return new Promise((resolve) => this.onRoom.push(resolve));
  }

  find(name: string, partition: number): OwnedPartition | undefined {
    return this.byName.get(name)?.[partition];
  }

  /** Queues the records of one fetched partition for the handler. */
  take(batch: FetchedBatch): void {
    const { partition, messages } = batch;
    const owned = this.find(batch.topic, partition);
    if (!owned || this.ended || batch.isEmptyIncludingFiltered()) return;
    owned.offsets.skipped = Number(batch.lastOffset()) + 1;
    for (const { key, value, headers = {}, offset, timestamp, unreadable } of messages) {
      const record = {
        topic: owned.topic,
        partition,
        offset: Number(offset),
        timestamp: Number(timestamp),
        key,
        value,
        headers,
        unreadable,
      };
      if (record.offset < owned.offsets.fetched) continue;
      const earlyMs = this.subscription.notBefore ? this.subscription.notBefore(record) - Date.now() : 0;
      if (earlyMs > 0 || this.hooks.leavesUnread?.(record)) {
        this.pauseAt(owned, record.offset, earlyMs);
        break;
      }
      owned.offsets.fetched = record.offset + 1;
      this.queue.push(record);
      this.queuedBytes += bytesOf(record);
    }
    if (this.queue.length > 0) this.handling ??= this.handleQueue();
    if (messages.length === 0) this.onProgress();
  }

  betweenBatches(work: () => void): void {
    this.tasksBetweenBatches.push(work);
    this.handling ??= this.handleQueue();
  }

  /** Lets the commit point go on. With `rewind`, every record since the pin is read again. Call it between batches. */
  unpin(rewind: boolean): void {
    for (const [owned, { offset, release }] of this.pins) {
      if (rewind) {
        this.queue = this.queue.filter((record) => this.partitionOf(record) !== owned);
        if (this.queue.length === 0) this.emptyQueue();
        owned.offsets.handled = offset;
        this.seek(owned, offset);
      }
      release();
    }
    this.pins.clear();
    this.onProgress();
  }

  /** Takes no more records, and waits for the handler. What is still queued is left to the next owner. */
  async end(): Promise<void> {
    this.ending.abort();
    this.emptyQueue();
    await this.handling;
  }

  /** Resolves once no commit is deferred any more. Pins do not count. */
  async released(): Promise<void> {
    while (this.deferredCommits > 0) await sleep(5, undefined, { ref: false });
  }

  private async handleQueue(): Promise<void> {
    // The partitions of one fetch arrive one after another, within one turn of the event loop.
    await new Promise(setImmediate);
    while (!this.ended) {
      for (const work of this.tasksBetweenBatches.splice(0)) work();
      if (this.queue.length === 0) break;
      const { admit } = this.subscription;
      const records = admit ? this.dequeue(await admit(this.queue)) : this.emptyQueue();
      if (this.ended) break;
      const batch = this.batchOf(records);
      try {
        await keepTrying(
          `handle records as ${this.subscription.group}`,
          async () => this.handler(batch),
          this.ending.signal,
        );
      } catch {
        // Only the end of the assignment stops the tries. The batch stays uncommitted.
        break;
      }
      for (const record of batch.records) this.partitionOf(record).offsets.handled = record.offset + 1;
      this.onProgress();
    }
    this.handling = undefined;
  }

  private dequeue(count: number): KafkaRecord[] {
    const records = this.queue.splice(0, count);
    for (const record of records) this.queuedBytes -= bytesOf(record);
    for (const resolve of this.onRoom.splice(0)) resolve();
    return records;
  }

  private emptyQueue(): KafkaRecord[] {
    const records = this.queue;
    this.queue = [];
    this.queuedBytes = 0;
    for (const resolve of this.onRoom.splice(0)) resolve();
    return records;
  }

  private batchOf(records: KafkaRecord[]): Batch {
    const firstRecords = () => {
      const first = new Map<OwnedPartition, KafkaRecord>();
      for (const record of records)
        if (!first.has(this.partitionOf(record))) first.set(this.partitionOf(record), record);
      return first;
    };
    return {
      records,
      signal: this.ending.signal,
      deferCommit: (record) => this.deferCommit(record),
      commitAfter: (durable) => this.commitAfter(durable, [...firstRecords().values()]),
      pin: () => {
        for (const [owned, { offset }] of firstRecords())
          if (!this.pins.has(owned)) this.pins.set(owned, { offset, release: owned.offsets.deferCommit(offset) });
      },
    };
  }

  /** It stands apart from {@link batchOf}: a callback made there would keep all the batch's records in memory meanwhile. */
  private commitAfter(durable: Promise<unknown>, firstRecords: readonly KafkaRecord[]): void {
    const releases = firstRecords.map((record) => this.deferCommit(record));
    // If it fails, its records must stay uncommitted, but a hand-over has nothing to wait for.
    durable.then(
      () => releases.forEach((release) => release()),
      () => {
        this.deferredCommits -= releases.length;
      },
    );
  }

  private deferCommit(record: KafkaRecord): () => void {
    const release = this.partitionOf(record).offsets.deferCommit(record.offset);
    this.deferredCommits++;
    return () => {
      release();
      this.deferredCommits--;
      this.onProgress();
    };
  }

  private partitionOf({ topic, partition }: KafkaRecord): OwnedPartition {
    return this.byTopic.get(topic)![partition]!;
  }

  private seek({ name, partition, offsets }: OwnedPartition, offset: number): void {
    offsets.fetched = offset;
    offsets.skipped = offset;
    this.group.seek({ topic: name, partition, offset: String(offset) });
  }

  /** Stops reading a partition for a time, and then reads on from `offset`. */
  private pauseAt(owned: OwnedPartition, offset: number, ms: number): void {
    const which = [{ topic: owned.name, partitions: [owned.partition] }];
    this.group.pause(which);
    this.seek(owned, offset);
    const resume = () => this.group.resume(which);
    sleep(Math.max(ms, SHORTEST_PAUSE_MS), undefined, { signal: this.ending.signal }).then(resume, resume);
  }
}
