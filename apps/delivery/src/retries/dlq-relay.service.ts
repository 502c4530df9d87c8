import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Settings } from '#database';
import { headerOf, Producer, publishRejection, type KafkaRecord, type OutgoingRecord } from '#kafka';
import { CONFIG, within, type Config } from '#runtime';

export const DLQ_RELAY_TOPIC = 'retry.dlq';
const UNWRITTEN_BYTES = 4 << 20;
const LETTER_START = '{"delivery_id":"dlv_';
const HAND_OVER_MS = 1000;

/**
 * Copies dead letters from a topic of ours to `dlq`, which other teams read and may limit or close.
 * They wait in Kafka meanwhile. It has a producer to itself, since a refused record holds up all that follow it there.
 */
@Injectable()
export class DlqRelay implements OnApplicationShutdown {
  private readonly toDlq: Producer;
  /** The letters that `dlq` has not taken yet, each with the function that lets its record be committed. */
  private readonly unwritten = new Map<OutgoingRecord, () => void>();
  private unwrittenBytes = 0;

  constructor(
    @Inject(CONFIG) config: Config,
    settings: Settings,
    private readonly producer: Producer,
  ) {
    this.toDlq = new Producer(config, settings);
  }

  /** Whether further letters should be left unread. */
  get full(): boolean {
    return this.unwrittenBytes > UNWRITTEN_BYTES;
  }

  add(record: KafkaRecord, commit: () => void): void {
    const value = Buffer.from(record.value ?? '');
    if (value.toString('utf8', 0, LETTER_START.length) !== LETTER_START) {
      const reason = 'Only Cartwire writes to its internal topics, and this record is no dead letter';
      return void publishRejection(this.producer, { code: 'invalid_record', reason, record, value }).then(commit);
    }
    const traceparent = headerOf(record, 'traceparent') ?? '';
    const letter = { key: record.key?.toString(), value, headers: { traceparent } };
    this.unwritten.set(letter, commit);
    this.unwrittenBytes += value.length;
    void this.toDlq.send('dlq', letter).then(() => {
      this.unwrittenBytes -= value.length;
      if (this.unwritten.delete(letter)) commit();
    });
  }

  /** What `dlq` does not take soon goes back for the next owner, so those letters may be written twice. */
  async handOver(): Promise<void> {
    if (this.unwritten.size === 0) return;
    await within(HAND_OVER_MS, this.toDlq.flushed()).catch(() => undefined);
    for (const [letter, commit] of this.unwritten) void this.producer.send(DLQ_RELAY_TOPIC, letter).then(commit);
    this.unwritten.clear();
  }

  onApplicationShutdown(): Promise<void> {
    return this.toDlq.onApplicationShutdown();
  }
}
