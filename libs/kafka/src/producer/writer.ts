import { joined, LIMITS } from '#contracts';
import { describeError, log, keepTrying, type Config } from '#runtime';
import { rejectedRecordOf } from '../public-topics.js';
import { blocksTopic, BlockedTopics } from './blocked-topics.js';
import { isTooLarge, ProduceClient, split } from './produce-client.js';
import { bytesOf, type PartitionWrite } from './produce-request.js';

/** Leaves room for keys and headers, and for compression that makes random bytes longer. */
const WRITE_BYTES = LIMITS.recordBytes - (128 << 10);

/** Divides a write until Kafka can take each part. A record that is too large by itself goes to `rejected`. */
function fit(write: PartitionWrite): PartitionWrite[] {
  if (bytesOf(write) <= WRITE_BYTES) return [write];
  const parts = split(write);
  if (parts) return parts.flatMap(fit);
  const { value } = write.messages[0]!;
  const reason = `A record for ${write.topic} has ${value.length} bytes, and the limit is ${WRITE_BYTES}`;
  log.error({ topic: write.topic }, `${reason}; it was set aside`);
  const rejected = rejectedRecordOf({ code: 'too_large', reason, value: joined(value) });
  return [{ topic: 'rejected', partition: 0, messages: [{ key: rejected.key, value: rejected.value, partition: 0 }] }];
}

/** Gets writes into Kafka, whatever goes wrong: it tries again, splits, or leaves them to wait for their topic. */
export class Writer {
  readonly blocked: BlockedTopics;
  /** Why the write under way has not gone through. */
  lastFailure: string | undefined;
  private client: ProduceClient;

  constructor(private readonly config: Config) {
    this.client = new ProduceClient(config);
    this.blocked = new BlockedTopics(config);
  }

  /** Each partition may be named once. Resolves when each write is acknowledged or is with {@link blocked}. */
  async write(all: PartitionWrite[]): Promise<void> {
    if (all.some((write) => bytesOf(write) > WRITE_BYTES)) return this.writeInTurn(all.flatMap(fit));
    const writes = all.filter((write) => !this.blocked.takeIfBlocked(write));
    if (writes.length === 0) return;
    try {
      await this.client.send(writes);
    } catch (error) {
      if (blocksTopic(error)) this.renewClient();
      // After a failure each partition is tried by itself, so that healthy ones get at most one repeat.
      if (blocksTopic(error)) await this.writeInTurn(writes);
      else await Promise.all(writes.map((write) => this.writeInTurn([write])));
    }
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private async writeInTurn(writes: PartitionWrite[]): Promise<void> {
    for (const write of writes) await keepTrying(`write to the topic ${write.topic}`, () => this.writeAlone(write));
    this.lastFailure = undefined;
  }

  private async writeAlone(write: PartitionWrite): Promise<void> {
    if (this.blocked.takeIfBlocked(write)) return;
    const { client } = this;
    try {
      await client.send([write]);
    } catch (error) {
      const parts = isTooLarge(error) && split(write);
      if (parts) return this.writeInTurn(parts);
      if (!blocksTopic(error)) {
        this.lastFailure = `cannot write to the topic ${write.topic}: ${describeError(error)}`;
        throw error;
      }
      this.blocked.take(write, error);
      if (client === this.client) this.renewClient();
    }
  }

  /** kafkajs asks for the metadata of all topics that a client has used, and one that is refused fails them all. */
  private renewClient(): void {
    void this.client.close();
    this.client = new ProduceClient(this.config);
  }
}
