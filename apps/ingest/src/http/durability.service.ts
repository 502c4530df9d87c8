import { Injectable } from '@nestjs/common';
import type { Topic } from '#contracts';
import { Producer, BlockedTopicError } from '#kafka';
import { within } from '#runtime';
import { Refusal } from '../events/refusal.js';

const DEADLINE_MS = 3000;
/** From this many open connections on, the producer lingers between two requests to Kafka. */
const MANY_CONNECTIONS = 64;
const LINGER_MS = 8;

export const unavailable = () =>
  new Refusal(
    503,
    'kafka_unavailable',
    'Kafka has not confirmed the event. Send it again with the same idempotency key',
  );

/** Stands between a write and its HTTP answer: a 2xx only once Kafka has it, and a quick 503 when Kafka is away. */
@Injectable()
export class Durability {
  private connections = 0;
  private readonly deadlines = new WeakMap<Promise<void>, Promise<void>>();

  constructor(private readonly producer: Producer) {}

  /**
   * Many publishers are served faster by fewer, larger requests to Kafka. With only a few, lingering would gather
   * nothing, because each waits for its answer before it sends again.
   */
  countConnections(change: 1 | -1): void {
    this.connections += change;
    this.producer.gapMs = this.connections >= MANY_CONNECTIONS ? LINGER_MS : 0;
  }

  /**
   * Runs `write`, which sends through the producer, and gives its result once that is durable.
   * It does not run if Kafka is refusing one of `topics`.
   */
  async confirm<Result>(write: () => Result, topics: readonly Topic[] = []): Promise<Result> {
    if (this.producer.stalled) throw unavailable();
    for (let room = this.producer.roomToAttempt(); room; room = this.producer.roomToAttempt())
      await this.withinDeadline(room);
    try {
      const { result, durable } = this.producer.attempt(() => {
        this.producer.checkTopics(topics);
        return write();
      });
      await this.withinDeadline(durable);
      return result;
    } catch (error) {
      if (!(error instanceof BlockedTopicError)) throw error;
      const reason = 'Kafka refuses the topic of this event; the operator finds the cause in /readyz and the log';
      throw new Refusal(503, 'kafka_refuses', `${reason}. Send it again with the same idempotency key`);
    }
  }

  /** Requests that wait for the same write share one timer. */
  private withinDeadline(acknowledged: Promise<void>): Promise<void> {
    let limited = this.deadlines.get(acknowledged);
    if (limited) return limited;
    limited = within(DEADLINE_MS, acknowledged).catch(() => Promise.reject(unavailable()));
    this.deadlines.set(acknowledged, limited);
    return limited;
  }
}
