import { setTimeout as sleep } from 'node:timers/promises';
import type { Topic } from '#contracts';
import { deferred, describeError, log, type Config, type Deferred } from '#runtime';
import { prefixed } from '../client.js';
import { isTooLarge, ProduceClient, split, typeOf } from './produce-client.js';
import { bytesOf, type PartitionWrite } from './produce-request.js';

/** Past either of these, callers wait, and so writes to the other topics stop too. */
const WAITING_BYTES = 16 << 20;
const WAITING_REQUESTS = 10_000;
const JOINED_BYTES = 512 << 10;
const RETRY_MS = 500;
const TRIES_PER_LOG = 60;

/** Errors that last until an operator acts, and what to do about each. */
const REMEDIES: Record<string, string> = {
  TOPIC_AUTHORIZATION_FAILED: 'Grant Write on it',
  UNKNOWN_TOPIC_OR_PARTITION: 'Run `cartwire migrate`',
  INVALID_TOPIC_EXCEPTION: 'Check CARTWIRE_TOPIC_PREFIX',
  MESSAGE_TOO_LARGE: 'Raise its max.message.bytes',
  RECORD_LIST_TOO_LARGE: 'Raise its segment.bytes',
  INVALID_RECORD: 'Set its cleanup.policy to delete',
  INVALID_TIMESTAMP: "Check this machine's clock against the topic's limits on timestamps",
};

export const blocksTopic = (error: unknown): boolean => Object.hasOwn(REMEDIES, typeOf(error) ?? '');

/** Thrown for a write to a blocked topic, where the caller can pass a failure on. */
export class BlockedTopicError extends Error {}

interface BlockedTopic {
  fault: string;
  writes: PartitionWrite[];
  written: Deferred;
}

/**
 * A topic is blocked while Kafka rejects its records for a reason that only an operator can remove.
 * Those records wait here in their order, out of the way of the other topics.
 */
export class BlockedTopics {
  private readonly topics = new Map<Topic, BlockedTopic>();
  private readonly waiters: (() => void)[] = [];
  private bytes = 0;

  constructor(private readonly config: Config) {}

  get fault(): string | undefined {
    return [...this.topics.values()].map(({ fault }) => fault).join('; ') || undefined;
  }

  faultOf(topic: Topic): string | undefined {
    return this.topics.get(topic)?.fault;
  }

  take(write: PartitionWrite, error: unknown): void {
    if (this.takeIfBlocked(write)) return;
    const blocked = { fault: this.describe(write.topic, error), writes: [], written: deferred() };
    this.topics.set(write.topic, blocked);
    this.takeIfBlocked(write);
    void this.retry(write.topic, blocked);
  }

  takeIfBlocked(write: PartitionWrite): boolean {
    const blocked = this.topics.get(write.topic);
    if (!blocked) return false;
    // Joined with the partition's last write, unless that may be in flight, so that the queue drains faster than it fills.
    const last = blocked.writes.findLast(({ partition }) => partition === write.partition);
    if (last && last !== blocked.writes[0] && bytesOf(last) + bytesOf(write) < JOINED_BYTES)
      last.messages.push(...write.messages);
    else blocked.writes.push(write);
    this.bytes += bytesOf(write);
    return true;
  }

  /** Calls back once no record waits here, in the order of the calls. */
  whenAllWritten(callback: () => void): void {
    if (this.topics.size === 0) callback();
    else this.waiters.push(callback);
  }

  /** A promise to wait for if records of any of these topics wait here. */
  written(topics: Iterable<Topic>): Promise<void> | undefined {
    if (this.topics.size === 0) return undefined;
    return Promise.all([...topics].flatMap((topic) => this.topics.get(topic)?.written.promise ?? [])).then();
  }

  room(): Promise<void> | undefined {
    const isFull = this.bytes > WAITING_BYTES || this.waiters.length > WAITING_REQUESTS;
    return isFull ? this.written(this.topics.keys()) : undefined;
  }

  private describe(topic: Topic, error: unknown): string {
    const remedy = REMEDIES[typeOf(error) ?? ''] ?? 'Check the cluster';
    return `Kafka refuses writes to the topic ${prefixed(this.config, topic)} (${describeError(error)}). ${remedy}`;
  }

  private async retry(topic: Topic, blocked: BlockedTopic): Promise<void> {
    const client = new ProduceClient(this.config);
    const { writes } = blocked;
    for (let failures = 0; writes.length > 0;) {
      const write = writes[0]!;
      try {
        await client.send([write]);
        writes.shift();
        this.bytes -= bytesOf(write);
      } catch (error) {
        const parts = isTooLarge(error) && split(write);
        if (parts) {
          writes.splice(0, 1, ...parts);
          this.bytes += parts.reduce((sum, part) => sum + bytesOf(part), 0) - bytesOf(write);
          continue;
        }
        blocked.fault = this.describe(topic, error);
        if (failures++ % TRIES_PER_LOG === 0) log.error({ topic }, blocked.fault);
        await sleep(RETRY_MS, undefined, { ref: false });
      }
    }
    this.topics.delete(topic);
    blocked.written.resolve();
    if (this.topics.size === 0) for (const callback of this.waiters.splice(0)) callback();
    await client.close();
  }
}
