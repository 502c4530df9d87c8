import { Injectable } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import {
  covers,
  DEFAULT_STORE_ID,
  domainTopicOf,
  eventIdFor,
  isUnlimited,
  screen,
  type Scope,
  type Store,
} from '#contracts';
import { ErasedEntities, Settings } from '#database';
import { Producer, publishEvent, type AcceptedEvent } from '#kafka';
import { beginTrace, eventAttributes, Tally } from '#runtime';
import type { PublishedEvent } from './event.parser.js';
import { badField, Refusal } from './refusal.js';

/** Who sent some events, and how. */
export interface Arrival {
  via: 'http' | 'inbox' | 'source';
  scope: Scope;
  traceparent: string | undefined;
  /** An event without an idempotency key gets this one, joined with its place in the array. */
  key: string | undefined;
  sourceId?: string;
}

export interface PlacedEvent {
  event: PublishedEvent;
  store: Store;
  id: string;
}

/** Puts checked events onto their domain topics. One that is refused refuses all that came with it. */
@Injectable()
export class Intake {
  private readonly accepted = new Tally('cartwire.events.accepted', 'Events taken in', 'via', [
    'http',
    'inbox',
    'source',
  ]);
  private lastTime = { ms: 0, text: '' };

  constructor(
    private readonly settings: Settings,
    private readonly erased: ErasedEntities,
    private readonly producer: Producer,
  ) {}

  /** Whether these events need {@link Settings.confirm} first: they name a store or a version that may be a moment old. */
  namesUnknown(events: readonly PublishedEvent[]): boolean {
    const { stores, eventTypes } = this.settings;
    return events.some(
      ({ storeId, type, schemaVersion }) =>
        (storeId !== undefined && !stores.has(storeId)) ||
        (schemaVersion !== undefined && !eventTypes.has(`${type}@${schemaVersion}`)),
    );
  }

  /** Gives the events' ids. They are durable once the producer has flushed. */
  accept(events: readonly PublishedEvent[], arrival: Arrival): string[] {
    return this.publish(this.place(events, arrival), arrival);
  }

  /** Finds each event's store and id, or refuses them all. */
  place(events: readonly PublishedEvent[], arrival: Arrival): PlacedEvent[] {
    const stores = events.map((event) => this.storeOf(event, arrival.scope));
    // A source's events are made by our own adapters, so their schema needs no check.
    if (!arrival.sourceId) for (const event of events) this.checkSchema(event);
    return events.map((event, index) => {
      const store = stores[index]!;
      const key = event.key ?? (arrival.key && `${arrival.key}\n${index}`);
      return { event, store, id: eventIdFor(store.id, event.type, key) };
    });
  }

  publish(events: readonly PlacedEvent[], arrival: Arrival): string[] {
    const acceptedAt = Date.now();
    const ids = events.map(({ event, store, id }) => {
      const head = {
        id,
        platform: event.platform,
        type: event.type,
        schema_version: event.schemaVersion ?? 1,
        store_id: store.id,
        account_id: store.account_id ?? undefined,
        created_at: event.createdAt ?? this.timeText(acceptedAt),
      };
      const { traceparent, span } = beginTrace('ingest', arrival.traceparent, { kind: SpanKind.PRODUCER });
      const sent = this.send({
        head,
        data: event.data,
        entityId: event.entityId ?? id,
        acceptedAt,
        traceparent,
        sourceId: arrival.sourceId,
      });
      if (span) {
        span.setAttributes(eventAttributes(head, 'send', this.producer.nameOf(domainTopicOf(event.type))));
        void sent.then(() => span.end());
      }
      return id;
    });
    this.accepted.add(arrival.via, ids.length);
    return ids;
  }

  /** Erased data reaches no domain topic. Fanout screens an event again if it knows of other erasures than these. */
  private send(event: AcceptedEvent): Promise<void> {
    if (this.erased.isEmpty) return publishEvent(this.producer, event);
    const screened = screen(event, this.erased.in(event.head.store_id, event.sourceId));
    return publishEvent(this.producer, event, { checksum: this.erased.checksum, screened });
  }

  private timeText(ms: number): string {
    if (ms !== this.lastTime.ms) this.lastTime = { ms, text: new Date(ms).toISOString() };
    return this.lastTime.text;
  }

  private checkSchema({ type, schemaVersion, data, place = '' }: PublishedEvent): void {
    const fault = schemaVersion && this.settings.catalogue.faultOf(type, schemaVersion, JSON.parse(data));
    if (fault) throw new Refusal(422, 'schema_mismatch', place + fault, { field: `${place}data` });
  }

  private storeOf({ storeId, place = '' }: PublishedEvent, scope: Scope): Store {
    const field = `${place}store_id`;
    const id = storeId ?? this.onlyStoreOf(scope);
    if (id === undefined) throw badField(field, 'is missing, and this key has no single store to take its place');
    const store = this.settings.stores.get(id) ?? this.storeInOtherCase(id, scope);
    if (store && covers(scope, store)) return store;
    // A limited key does not learn which other stores exist.
    throw isUnlimited(scope)
      ? new Refusal(422, 'unknown_store', `${field} names the store "${id}", which does not exist`, {
          field,
          storeId: id,
        })
      : new Refusal(403, 'foreign_store', `${field} names the store "${id}", which this sender may not publish to`, {
          field,
        });
  }

  /** `EU` means the store `eu`, unless the sender has several that differ only so. */
  private storeInOtherCase(id: string, scope: Scope): Store | undefined {
    const folded = id.toLowerCase();
    const [store, another] = [...this.settings.stores.values()].filter(
      (one) => one.id.toLowerCase() === folded && covers(scope, one),
    );
    return another ? undefined : store;
  }

  private onlyStoreOf(scope: Scope): string | undefined {
    if (isUnlimited(scope)) return DEFAULT_STORE_ID;
    const ids =
      scope.account_ids || scope.partner_id
        ? [...this.settings.stores.values()].filter((store) => covers(scope, store)).map(({ id }) => id)
        : scope.store_ids!;
    return ids.length === 1 ? ids[0] : undefined;
  }
}
