import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { eventIdFor, SEVERAL_STORES } from '#contracts';
import { Database, Settings } from '#database';
import { Producer, publishEvent } from '#kafka';
import { beginTrace, CONFIG, log, Timers, within, type Config } from '#runtime';
import {
  unlessRunningElsewhere,
  raiseGrowingQueues,
  readUnpublished,
  markNotices,
  type Notice,
} from './notices.repository.js';

const EVERY_MS = 2000;
const KAFKA_MS = 10_000;

/** Raises the notices of growing dead-letter queues, and publishes every notice as an event. */
@Injectable()
export class NoticeEvents implements OnModuleInit, OnModuleDestroy {
  private readonly timers = new Timers();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly producer: Producer,
  ) {}

  onModuleInit(): void {
    this.timers.every('publish notices', EVERY_MS, () =>
      unlessRunningElsewhere(this.database, 'events', () => this.run()),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  private async run(): Promise<void> {
    await raiseGrowingQueues(this.database, this.config.dlqNoticeThreshold);
    if (this.producer.stalled) return;
    const notices = await readUnpublished(this.database);
    await within(KAFKA_MS, Promise.all(notices.map((notice) => this.publish(notice))));
    await markNotices(this.database, 'published_at', notices);
  }

  /** The id derives from the notice, so one that is published again after a crash is dropped as a repeat. */
  private publish({ id, type, details, created_at, subject, store_id }: Notice): Promise<void> {
    log.warn({ [type === 'cartwire.source.unhealthy' ? 'source_id' : 'endpoint_id']: subject.id, ...details }, type);
    const storeId = store_id ?? SEVERAL_STORES;
    const { traceparent, span } = beginTrace('notice', undefined, { attributes: { 'cartwire.event.type': type } });
    span?.end();
    return publishEvent(this.producer, {
      head: {
        id: eventIdFor(storeId, type, `${id}/${created_at.getTime()}`),
        type,
        schema_version: 1,
        store_id: storeId,
        account_id: this.settings.stores.get(storeId)?.account_id ?? undefined,
        created_at: created_at.toISOString(),
      },
      data: JSON.stringify({ object: subject, ...details }),
      entityId: subject.id,
      acceptedAt: Date.now(),
      traceparent,
    });
  }
}
