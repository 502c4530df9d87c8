import { Injectable } from '@nestjs/common';
import { Producer } from '#kafka';
import { within } from '#runtime';
import { Refusal } from '../events/refusal.js';

const DEADLINE_MS = 3000;
const CROWD = 64;
const CROWD_GAP_MS = 15;

const unavailable = () =>
  new Refusal(
    503,
    'kafka_unavailable',
    'Kafka has not confirmed the event. Send it again with the same idempotency key',
  );

/** Stands between a write and its HTTP answer: a 2xx only once Kafka has it, and a quick 503 when Kafka is away. */
@Injectable()
export class Durability {
  private connections = 0;
  private flush: Promise<void> | undefined;
  private confirmed = Promise.resolve();

  constructor(private readonly producer: Producer) {}

  /** A crowd of publishers is served faster in fewer, larger rounds. A few would only wait, each for its own answer. */
  countConnections(change: 1 | -1): void {
    this.connections += change;
    this.producer.gapMs = this.connections >= CROWD ? CROWD_GAP_MS : 0;
  }

  /** Runs `write`, which sends through the producer, and gives its result once that is durable. */
  async of<Result>(write: () => Result): Promise<Result> {
    if (this.producer.stalled) throw unavailable();
    for (let room; (room = this.producer.room());) await this.inTime(room);
    const result = write();
    const flush = this.producer.flushed();
    // All requests in one round to Kafka share its timer.
    if (flush !== this.flush) this.confirmed = this.inTime((this.flush = flush));
    await this.confirmed;
    return result;
  }

  private inTime(acknowledged: Promise<void>): Promise<void> {
    return within(DEADLINE_MS, acknowledged).catch(() => Promise.reject(unavailable()));
  }
}
