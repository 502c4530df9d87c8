import { Injectable } from '@nestjs/common';
import { SOURCE_HEADER, SOURCE_MESSAGE_BYTES, UNLIMITED, type Source } from '#contracts';
import { Producer, type KafkaRecord } from '#kafka';
import {
  ADAPTERS,
  changesIn,
  eventOf,
  headerIn,
  keptHeaders,
  MessageFault,
  type Change,
  type ShopMessage,
} from '#shops';
import { Intake } from '../events/intake.service.js';
import { isFault, Rejections, type Fault } from '../events/rejections.service.js';
import { Activity } from './activity.service.js';

/** What became of a message: its events' ids, which are known only once it is loaded, or why it was rejected. */
export type Receipt = { ids: string[] } | { queued: true } | { fault: Fault };

/** Turns a shop's verified message into events, queues it to be filled, or rejects it. */
@Injectable()
export class SourceIntake {
  constructor(
    private readonly intake: Intake,
    private readonly producer: Producer,
    private readonly rejections: Rejections,
    private readonly activity: Activity,
  ) {}

  /** The outcome is durable once the producer has flushed. */
  take(source: Source, message: ShopMessage, record?: KafkaRecord): Receipt {
    try {
      if (message.body.length > SOURCE_MESSAGE_BYTES)
        throw new MessageFault('too_large', `The message is larger than ${SOURCE_MESSAGE_BYTES} bytes`);
      const changes = changesIn(source, message);
      if (!source.options.queued) return { ids: this.publish(source, changes, message) };
      // Whole objects queue too, or they would overtake their entity's thin messages.
      const headers = { ...keptHeaders(ADAPTERS[source.platform], message), [SOURCE_HEADER]: source.id };
      void this.producer.send('loads', { key: source.id, value: message.body, headers });
      return { queued: true };
    } catch (fault) {
      if (!isFault(fault)) throw fault;
      this.rejections.add(fault, message, source, record);
      return { fault };
    }
  }

  /** Publishes all of the changes, or throws. Gives the events' ids. */
  publish(source: Source, changes: readonly Change[], message: ShopMessage): string[] {
    const events = changes.flatMap((change) => eventOf(source, change) ?? []);
    // The source's own settings chose the stores.
    const ids = this.intake.accept(events, {
      via: 'source',
      scope: UNLIMITED,
      traceparent: headerIn(message, 'traceparent'),
      key: undefined,
      sourceId: source.id,
    });
    this.activity.add(source.id, 'accepted', ids.length);
    this.activity.add(source.id, 'dropped', changes.length - ids.length);
    return ids;
  }
}
