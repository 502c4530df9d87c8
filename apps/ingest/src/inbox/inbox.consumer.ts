import { Controller } from '@nestjs/common';
import { UNLIMITED } from '#contracts';
import { Settings } from '#database';
import { Consume, headerOf, Producer, publishRejection, type Batch, type KafkaRecord } from '#kafka';
import { parseEvents, readJson } from '../events/event.parser.js';
import { Intake } from '../events/intake.service.js';
import { Refusal } from '../events/refusal.js';

/** The shared inbox, for writers that are trusted with every store. */
@Controller()
export class InboxConsumer {
  constructor(
    private readonly settings: Settings,
    private readonly intake: Intake,
    private readonly producer: Producer,
  ) {}

  @Consume({ group: 'ingest', topics: ['inbox'] })
  async handle(batch: Batch): Promise<void> {
    await this.settings.confirm();
    for (const record of batch.records) this.take(record);
    batch.holdUntil(this.producer.flushed());
    await this.producer.room();
  }

  private take(record: KafkaRecord): void {
    const bytes = record.value ?? Buffer.alloc(0);
    try {
      const { text, value } = readJson(bytes);
      // The timestamp keeps ids apart when a topic is made anew and its offsets start again.
      const key = `${record.topic}/${record.partition}/${record.offset}/${record.timestamp}`;
      this.intake.accept(parseEvents(text, value), {
        via: 'inbox',
        scope: UNLIMITED,
        traceparent: headerOf(record, 'traceparent'),
        key,
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      void publishRejection(this.producer, {
        code: error.code,
        reason: error.message,
        store_id: error.context.storeId,
        value: bytes,
        record,
      });
    }
  }
}
