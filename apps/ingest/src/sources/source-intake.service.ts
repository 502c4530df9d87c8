import { Injectable } from '@nestjs/common';
import { SOURCE_MESSAGE_BYTES, UNLIMITED, type Source } from '#contracts';
import { Producer, type KafkaRecord } from '#kafka';
import {
  foreignEvent,
  headerIn,
  mentionsIn,
  MessageFault,
  observe,
  writeObservation,
  type Mention,
  type ObservationRecord,
  type ShopEvent,
  type ShopMessage,
} from '#shops';
import { Intake } from '../events/intake.service.js';
import { isFault, Rejections, type Fault } from '../events/rejections.service.js';
import { Activity } from './activity.service.js';

const TRACEPARENT_LENGTH = 200;

/** What became of a message: it is queued to be compared, it flowed as events with these ids, or it was rejected. */
export type Receipt = { queued: true } | { ids: string[] } | { fault: Fault };

/** A message comes in a record of an inbox, or by HTTP in a burst that reads it. */
interface Origin {
  record?: KafkaRecord;
  read?: () => Mention[];
}

/** Turns a shop's verified message into observations, or rejects it. */
@Injectable()
export class SourceIntake {
  constructor(
    private readonly intake: Intake,
    private readonly producer: Producer,
    private readonly rejections: Rejections,
    private readonly activity: Activity,
  ) {}

  /** The outcome is durable once the producer has flushed. */
  take(source: Source, message: ShopMessage, { record, read }: Origin): Receipt {
    if (record) this.activity.add(source.id, 'consumed', 1);
    try {
      if (message.body.length > SOURCE_MESSAGE_BYTES)
        throw new MessageFault('too_large', `The message is larger than ${SOURCE_MESSAGE_BYTES} bytes`);
      const traceparent = headerIn(message, 'traceparent')?.slice(0, TRACEPARENT_LENGTH);
      const mentions = read ? read() : mentionsIn(source, message);
      const observations = mentions.flatMap((mention) => observe(source, mention, traceparent) ?? []);
      const foreign = mentions.flatMap((mention) => foreignEvent(source, mention) ?? []);
      const ids = this.publish(source, foreign, traceparent);
      this.enqueue(source, observations);
      const entities = mentions.filter(({ content }) => !('part' in content)).length;
      this.activity.add(source.id, 'dropped', Math.max(0, entities - observations.length - ids.length));
      return observations.length > 0 ? { queued: true } : { ids };
    } catch (fault) {
      if (!isFault(fault)) throw fault;
      this.rejections.add(fault, message, source, record);
      return { fault };
    }
  }

  /** Puts records onto `observations`. They are keyed by source, so one process owns a source's stories and loads. */
  enqueue(source: Source, records: readonly ObservationRecord[]): void {
    for (const record of records)
      void this.producer.send('observations', { key: source.id, value: writeObservation(record) });
  }

  /** Publishes all of the events, or throws. Gives their ids. */
  publish(source: Source, events: readonly ShopEvent[], traceparent: string | undefined): string[] {
    if (events.length === 0) return [];
    // The source's own settings chose the stores.
    const ids = this.intake.accept(events, {
      via: 'source',
      scope: UNLIMITED,
      traceparent,
      key: undefined,
      sourceId: source.id,
    });
    this.activity.add(source.id, 'accepted', ids.length);
    return ids;
  }
}
