import { Injectable } from '@nestjs/common';
import { builtInEntries, entityIdOf, entityKey, ERASED_MEMBER, erasedIn, erasedMentionsIn } from '#contracts';
import { isDeletion, kindOf, AddressMatcher, readEnvelope, writeEnvelope, writeErasures } from '#contracts';
import type { CarriedEvent, Incoming } from '#contracts';
import { ErasedEntities, Settings } from '#database';
import { Producer } from '#kafka';
import type { DomainEvent } from './domain-record.js';

/** Ingest has already checked such an event for erased data, and it knew the entity's whole story. */
const isFromStory = ({ source_id, type }: CarriedEvent, data: string): boolean =>
  source_id !== undefined && (builtInEntries().has(`${type}@1`) || data.endsWith(`,"${ERASED_MEMBER}":true}`));

function maskAddresses(data: string, addresses: string[]): string {
  const bytes = Buffer.from(data);
  const spans = new AddressMatcher(addresses).spansIn(data);
  for (let at = 0; at < spans.length; at += 2) bytes.fill('*', spans[at], spans[at]! + spans[at + 1]!);
  return bytes.toString();
}

/** Takes erased data out of events that bring it back, before they are matched, logged or rejected. */
@Injectable()
export class ErasureGate {
  constructor(
    private readonly settings: Settings,
    private readonly erased: ErasedEntities,
    private readonly producer: Producer,
  ) {}

  /** Changes the events in place. Call it once the settings are confirmed. Before the first erasure it parses no event. */
  async clean(events: readonly DomainEvent[]): Promise<void> {
    if (!this.erased.isCurrent) await this.settings.ask(() => this.erased.refresh());
    if (!this.erased.isEmpty) for (const one of events) this.cleanOne(one);
  }

  /** Marks a suppressed event as erased in the event log. */
  markErased({ id, accepted_at }: CarriedEvent): void {
    const value = writeErasures([{ target: 'event', id, stored_at: accepted_at, request_id: id }]);
    void this.producer.send('attempts', { value });
  }

  private cleanOne(one: DomainEvent): void {
    const { event } = one;
    const { id, type, store_id, source_id } = event;
    const { head, data: bytes } = readEnvelope(event.body);
    const [entityId, data, createdAt] = [entityIdOf(event.entity), bytes.toString(), Date.parse(one.createdAt)];
    // An event that its publisher has not dated has the time of its acceptance.
    const datedAt = source_id === undefined && createdAt !== event.accepted_at ? createdAt : undefined;
    const incoming: Incoming = { type, entityId: entityId === id ? undefined : entityId, data, datedAt };
    const erasedAt = this.erased.in(store_id, source_id);

    const erased = isFromStory(event, data) ? undefined : erasedIn(incoming, erasedAt);
    if (!erased) {
      const addresses = erasedMentionsIn(incoming, erasedAt);
      if (addresses.length > 0) event.body = writeEnvelope(head, maskAddresses(data, addresses));
      return;
    }
    const keptId = entityId.includes('@') ? undefined : incoming.entityId;
    const bare = JSON.stringify({ object: keptId && { id: keptId }, [ERASED_MEMBER]: true });
    event.entity = entityKey(store_id, kindOf(type), keptId ?? id);
    event.body = writeEnvelope({ ...head, platform: undefined, schema_version: 1 }, bare);
    // An erased order may still be refunded or cancelled, and receivers must hear of that.
    one.isSuppressed = erased === 'person' && !isDeletion(type);
  }
}
