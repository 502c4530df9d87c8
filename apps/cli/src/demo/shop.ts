import { Producer } from '#kafka';
import type { Stack } from '../local/stack.js';
import { callJson } from './calls.js';
import { say } from './receivers.js';

const eventOf = (type: string, object: { id: string }) => ({
  type,
  idempotency_key: `${type}-${object.id}`,
  data: { object },
});

/** A shop that publishes in both of the ways that a shop can. */
export class Shop {
  constructor(
    private readonly stack: Stack,
    private readonly token: string,
  ) {}

  async publishToKafka<Entity extends { id: string }>(type: string, object: Entity): Promise<void> {
    const producer = new Producer(this.stack.config, { partitionsOf: () => 1 });
    await producer.send('inbox', { key: object.id, value: Buffer.from(JSON.stringify(eventOf(type, object))) });
    say('shop', `wrote ${type} to the Kafka topic ${producer.nameOf('inbox')}`);
    await producer.onApplicationShutdown();
  }

  async publishByHttp<Entity extends { id: string }>(type: string, object: Entity): Promise<void> {
    const url = `${this.stack.ingestUrl}/ingest/events`;
    const { id } = await callJson<{ id: string }>('POST', url, this.token, eventOf(type, object));
    say('shop', `posted ${type} by HTTP, accepted as ${id}`);
  }
}
