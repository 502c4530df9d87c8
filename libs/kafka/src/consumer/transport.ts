import { Inject, Injectable } from '@nestjs/common';
import { EventPattern, Server, type CustomTransportStrategy } from '@nestjs/microservices';
import { isObservable, lastValueFrom } from 'rxjs';
import { CONFIG, type Config } from '#runtime';
import { createKafka } from '../client.js';
import { Pacer } from '../pacing/pacer.js';
import { Producer } from '../producer/producer.js';
import { publishRejection } from '../public-topics.js';
import { BatchConsumer } from './batch-consumer.js';
import type { Batch, BatchHandler, KafkaRecord, OwnershipHooks, Subscription } from './batch.js';

const TRANSPORT_ID = Symbol('kafka-batches');

/** Declares a controller's method as the {@link BatchHandler} of a consumer group. */
export const Consume = (subscription: Subscription) =>
  EventPattern(subscription.group, TRANSPORT_ID, subscription) as MethodDecorator;

/** The transport for `@nestjs/microservices`. Nest's pipeline runs once for a batch, not for each record. */
@Injectable()
export class KafkaTransport extends Server implements CustomTransportStrategy {
  override transportId = TRANSPORT_ID;
  private readonly consumers = new Map<string, BatchConsumer>();
  private readonly hooks = new Map<string, OwnershipHooks>();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly producer: Producer,
    private readonly pacer: Pacer,
  ) {
    super();
  }

  /** Call it from a constructor, before the group's consumer starts. */
  watch(group: string, hooks: OwnershipHooks): void {
    this.hooks.set(group, hooks);
  }

  consumer(group: string): BatchConsumer | undefined {
    return this.consumers.get(group);
  }

  /** Starts a consumer. {@link Consume} does this for the groups that are known beforehand. */
  subscribe(subscription: Subscription, handler: BatchHandler): void {
    const { group, bulk } = subscription;
    const admit = bulk ? (waiting: readonly KafkaRecord[]) => this.pacer.admitRecords(waiting) : subscription.admit;
    const handle = (batch: Batch) => this.handleReadable(batch, handler);
    this.consumers.set(
      group,
      new BatchConsumer(
        createKafka(this.config),
        this.config,
        { ...subscription, admit },
        handle,
        this.hooks.get(group),
      ),
    );
  }

  async unsubscribe(group: string): Promise<void> {
    const consumer = this.consumers.get(group);
    await consumer?.stop();
    if (this.consumers.get(group) === consumer) this.consumers.delete(group);
  }

  listen(started: () => void): void {
    for (const handler of this.getHandlers().values())
      this.subscribe(handler.extras as Subscription, async (batch) => {
        const result: unknown = await handler(batch);
        // Nest turns a handler's exception into an Observable that fails.
        if (isObservable(result)) await lastValueFrom(result, { defaultValue: undefined });
      });
    started();
  }

  async close(): Promise<void> {
    await Promise.all([...this.consumers.keys()].map((group) => this.unsubscribe(group)));
  }

  on(): never {
    throw new Error('The batch transport emits no events; use watch().');
  }

  unwrap<Consumers>(): Consumers {
    return this.consumers as Consumers;
  }

  private async handleReadable(batch: Batch, handler: BatchHandler): Promise<void> {
    if (!batch.records.some(({ unreadable }) => unreadable)) return handler(batch);
    const records = batch.records.filter(({ unreadable }) => !unreadable);
    if (records.length > 0) await handler({ ...batch, records });
    for (const record of batch.records)
      if (record.unreadable)
        void publishRejection(this.producer, { ...record.unreadable, record, value: record.value! });
    batch.commitAfter(this.producer.flushed());
    await this.producer.room();
  }
}
