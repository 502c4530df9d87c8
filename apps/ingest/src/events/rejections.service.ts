import { Injectable } from '@nestjs/common';
import type { Source } from '#contracts';
import { Producer, rejectedRecordOf, type KafkaRecord } from '#kafka';
import { Tally } from '#runtime';
import { ADAPTERS, MessageFault, keptHeaders, type ShopMessage } from '#shops';
import { Activity } from '../sources/activity.service.js';
import { Refusal } from './refusal.js';

export type Fault = Refusal | MessageFault;

/** Whether an error is the input's fault. Any other is ours, and must not cost the input. */
export const isFault = (error: unknown): error is Fault => error instanceof Refusal || error instanceof MessageFault;

/** Puts input that cannot become an event onto `rejected`, with all that is needed to submit it again. */
@Injectable()
export class Rejections {
  private readonly tally = new Tally<string>('cartwire.rejects', 'Messages rejected by ingest', 'code', [
    'invalid_json',
    'invalid_field',
    'unknown_store',
    'unsaved_entity',
    'unmapped_view',
    'not_found',
    'load_failed',
  ]);
  private readonly ids = new WeakMap<KafkaRecord, string>();

  constructor(
    private readonly producer: Producer,
    private readonly activity: Activity,
  ) {}

  /** The rejection is durable once the producer has flushed. */
  add(fault: Fault, message: ShopMessage, source: Source | undefined, record?: KafkaRecord): void {
    this.tally.add(fault.code);
    if (source) this.activity.add(source.id, 'rejected', 1, fault.message);
    const rejected = rejectedRecordOf({
      code: fault.code,
      reason: fault.message,
      source_id: source?.id,
      store_id: source?.store_id ?? (fault instanceof Refusal ? fault.context.storeId : undefined),
      headers: source && keptHeaders(ADAPTERS[source.platform], message),
      value: message.body,
      record,
    });
    if (record) this.ids.set(record, rejected.key);
    void this.producer.send('rejected', rejected);
  }

  /** The id under which a record was rejected, if it was. */
  idOf(record: KafkaRecord): string | undefined {
    return this.ids.get(record);
  }
}
