import type { Producer as KafkaProducer } from 'kafkajs';
import type { Config } from '#runtime';
import { createKafka, prefixed } from '../client.js';
import { kafkajs } from '../patches/index.js';
import { halvesOf, type PartitionWrite } from './produce-request.js';

type KafkaError = Error & { type?: string; cause?: KafkaError };

/** The name that Kafka's protocol has for an error. kafkajs wraps some of them. */
export const typeOf = (error: unknown): string | undefined =>
  error instanceof Error ? ((error as KafkaError).type ?? typeOf(error.cause)) : undefined;

export const isTooLarge = (error: unknown): boolean =>
  ['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE'].includes(typeOf(error) ?? '');

/** The same records as two smaller writes, in their order. Undefined for a record that cannot be divided. */
export function split(write: PartitionWrite): PartitionWrite[] | undefined {
  const messages = write.messages.length > 1 ? write.messages : write.messages[0]!.halves?.();
  return messages && halvesOf(messages).map((half) => ({ ...write, messages: half }));
}

/** A kafkajs producer that tries each write once. */
export class ProduceClient {
  private readonly client: KafkaProducer;
  private connected = false;

  constructor(private readonly config: Config) {
    this.client = createKafka(config).producer({
      // kafkajs's own retry, and its idempotent mode, acknowledge records that a change of leader has lost.
      retry: { retries: 0 },
      idempotent: false,
      allowAutoTopicCreation: false,
      createPartitioner: () => (given) => given.message.partition!,
    });
  }

  async send(writes: PartitionWrite[]): Promise<void> {
    if (!this.connected) await this.client.connect();
    this.connected = true;
    // The messages are encoded by `patches/produce-encoding.ts`, which takes more than kafkajs declares.
    const answers = await this.client.sendBatch({
      topicMessages: writes.map(({ topic, messages }) => ({
        topic: prefixed(this.config, topic),
        messages: messages as never,
      })),
      acks: -1,
      timeout: 10_000,
      compression: kafkajs.CompressionTypes[this.config.kafkaCompression === 'lz4' ? 'LZ4' : 'None'],
    });
    // kafkajs leaves out a partition that has no leader, and says nothing.
    if (answers.length !== writes.length) throw new Error('a partition has no leader');
  }

  close(): Promise<void> {
    return this.client.disconnect().catch(() => undefined);
  }
}
