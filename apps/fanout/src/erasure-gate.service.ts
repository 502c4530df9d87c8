import { Injectable } from '@nestjs/common';
import { entityIdOf, entityKey, kindOf, readEnvelope, screen, SCREENED_HEADER } from '#contracts';
import { writeEnvelope, writeErasures, type CarriedEvent } from '#contracts';
import { ErasedEntities } from '#database';
import { headerOf, Producer } from '#kafka';
import type { DomainEvent } from './domain-record.js';

/** Screens the events that ingest accepted before it knew of an erasure, before they are matched, logged or rejected. */
@Injectable()
export class ErasureGate {
  constructor(
    private readonly erased: ErasedEntities,
    private readonly producer: Producer,
  ) {}

  /** Changes the events in place. Call it once the settings are confirmed. */
  async clean(events: readonly DomainEvent[]): Promise<void> {
    await this.erased.catchUpIfPossible();
    if (this.erased.isEmpty) return;
    const { checksum } = this.erased;
    for (const one of events) {
      // An emptied event no longer names its order, and would be taken for a person's.
      const isWhole = one.erased === undefined || one.erased === 'blanked';
      if (isWhole && headerOf(one.record, SCREENED_HEADER) !== checksum) this.cleanOne(one);
    }
  }

  /** Marks a suppressed event as erased in the event log. */
  markErased({ id, accepted_at }: CarriedEvent): void {
    const value = writeErasures([{ target: 'event', id, stored_at: accepted_at, request_id: id }]);
    void this.producer.send('attempts', { value });
  }

  private cleanOne(one: DomainEvent): void {
    const { event } = one;
    const { type, store_id, source_id: sourceId, accepted_at: acceptedAt } = event;
    const { head, data } = readEnvelope(event.body);
    const arriving = { head, data: data.toString(), entityId: entityIdOf(event.entity), acceptedAt, sourceId };
    const screened = screen(arriving, this.erased.in(store_id, sourceId));
    if (!screened) return;
    event.entity = entityKey(store_id, kindOf(type), screened.entityId);
    event.body = writeEnvelope(screened.head, screened.data);
    one.erased = screened.outcome;
  }
}
