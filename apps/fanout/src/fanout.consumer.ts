import { Controller } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import type { CarriedEvent, Delivery, MatchedEvent } from '#contracts';
import { Database, Settings } from '#database';
import { Consume, KafkaTransport, Producer, publishRejection, readingOf, type Batch, type KafkaRecord } from '#kafka';
import { continueTrace, eventAttributes, openShortCut, Tally, traceparentOf, type ShortCut } from '#runtime';
import { readDomainEvent, withEntityId, type DomainEvent } from './domain-record.js';
import { ErasureGate } from './erasure-gate.service.js';
import { FANOUT_GROUP, Matching } from './matching/matching.service.js';
import { RecentOccurrences } from './repeats/recent-occurrences.js';
import { verdictOf, type Occurrence, type Verdict } from './repeats/repeats.js';
import { readOccurrences } from './repeats/occurrences.repository.js';
import { WIDE_ENDPOINTS, WideEvents } from './wide-events.service.js';

/** How much longer than usual the log is waited for, so that a Postgres which is only slow lets no repeat through. */
const SLOW_LOG_MS = 2500;

/** A callback that was made in the handler would keep its batch in memory for as long as this waits. */
const both = (first: Promise<void>, second: Promise<void>): Promise<void> => first.then(() => second);

/** Turns each domain event into one delivery for each matching endpoint, and one entry for the event log. */
@Controller()
export class FanoutConsumer {
  private readonly recent = new RecentOccurrences();
  /** Those of all batches so far: a commit of provisional work says that everything before it was sent too. */
  private shortCutsReleased = Promise.resolve();
  private readonly verdicts = new Tally<Verdict>('cartwire.events.fanned_out', 'Events read by fanout', 'verdict', [
    'new',
    'repeat',
    'conflict',
  ]);

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly gate: ErasureGate,
    private readonly matching: Matching,
    private readonly producer: Producer,
    private readonly wide: WideEvents,
    private readonly transport: KafkaTransport,
  ) {
    transport.watch(FANOUT_GROUP, {
      assigned: (partitions) => {
        this.recent.keepOnly(partitions.filter(({ shortened }) => !shortened));
        matching.onAssigned(partitions);
      },
    });
  }

  @Consume({ ...readingOf(FANOUT_GROUP), highVolume: true })
  async handle(batch: Batch): Promise<void> {
    const events: DomainEvent[] = [];
    for (const record of batch.records) {
      const event = readDomainEvent(record);
      if (event) events.push(event);
      else this.reject(record, 'invalid_envelope', 'Only Cartwire writes to the domain topics; publish to the inbox');
    }
    const { confirmed, logged } = await this.readLogAndConfirmSettings(events);
    await this.gate.clean(events);
    await this.matching.prepare(batch, events, confirmed);

    const shortCut = openShortCut(batch.signal);
    await this.fanOutNew(events, logged, shortCut).finally(() => shortCut.close());
    this.shortCutsReleased = both(this.shortCutsReleased, shortCut.released);
    batch.commitAfter(this.matching.finish(batch, both(this.wide.flushed(), this.shortCutsReleased)));
  }

  private async fanOutNew(events: DomainEvent[], logged: Map<string, Occurrence>, shortCut: ShortCut): Promise<void> {
    for (const one of events) {
      const { event, occurrence, record } = one;
      const first = this.recent.get(event.id) ?? logged.get(event.id);
      const verdict = verdictOf(occurrence, first, event.source_id === undefined);
      this.verdicts.add(verdict);
      if (verdict === 'new') {
        this.recent.add(occurrence);
        await this.fanOut(one, shortCut);
      } else if (verdict === 'conflict')
        this.reject(
          record,
          'conflict',
          `The idempotency key of ${event.id} was used within 24 hours with other data`,
          event,
        );
      // One event can have thousands of endpoints, so the producer can fill up within a batch.
      const room = this.producer.room() ?? shortCut.room();
      if (room) await room;
    }
  }

  /** If Postgres does not answer in time, only recent repeats are recognised, and older ones are delivered again. */
  private async readLogAndConfirmSettings(
    events: DomainEvent[],
  ): Promise<{ confirmed: boolean; logged: Map<string, Occurrence> }> {
    const unknown = events.map(({ occurrence }) => occurrence).filter(({ id }) => !this.recent.get(id));
    const answer = await this.settings.askPatiently(() => readOccurrences(this.database, unknown), SLOW_LOG_MS);
    return {
      confirmed: answer?.version === this.settings.version || (await this.settings.confirm()),
      logged: new Map(answer?.occurrences?.map((occurrence) => [occurrence.id, occurrence])),
    };
  }

  private async fanOut(one: DomainEvent, shortCut: ShortCut): Promise<void> {
    const { event, record, createdAt, occurrence } = one;
    const span = continueTrace('fanout', event.traceparent, { kind: SpanKind.CONSUMER });
    if (span) event.traceparent = traceparentOf(span);
    const matched: MatchedEvent = {
      event,
      created_at: createdAt,
      fingerprint: occurrence.fingerprint,
      endpoint_ids: [],
    };
    const isSuppressed = one.erased === 'suppressed';
    if (isSuppressed) this.gate.markErased(event);
    const matches = isSuppressed ? [] : await this.matching.match(one);
    const unordered: Delivery[] = [];
    for (const { endpoint, unfiltered } of matches) {
      const { id, ordering } = endpoint;
      const delivery: Delivery = {
        event,
        endpoint_id: id,
        sequence: 0,
        failures: 0,
        settings_version: this.matching.version,
      };
      matched.endpoint_ids.push(id);
      if (unfiltered) {
        delivery.unfiltered = true;
        matched.unfiltered_ids ??= [];
        matched.unfiltered_ids.push(id);
      }
      if (ordering === 'entity') {
        delivery.ordered = true;
        matched.ordered_ids ??= [];
        matched.ordered_ids.push(id);
      }
      // Ordered deliveries go by `held`, whose reader checks in the backlog what is ahead of them.
      if (delivery.ordered) void this.producer.pack('held', 'deliveries', delivery, id);
      else unordered.push(delivery);
    }
    const isWide = matches.length >= WIDE_ENDPOINTS;
    for (const delivery of isWide ? [] : shortCut.take(unordered))
      void this.producer.pack('deliveries', 'deliveries', delivery, delivery.endpoint_id);
    this.transport.consumer(FANOUT_GROUP)?.pace.count(matched.endpoint_ids.length);
    // It is keyed by entity, so that the event log has each entity's events in their order.
    void this.producer.pack('attempts', 'events', matched, event.entity);
    span
      ?.setAttributes(eventAttributes(event, 'process', this.producer.nameOf(record.topic)))
      .setAttribute('cartwire.endpoints.matched', matched.endpoint_ids.length)
      .end();
    if (isWide && unordered.length > 0) await this.wide.add(unordered);
  }

  private reject(record: KafkaRecord, code: string, reason: string, event?: CarriedEvent): void {
    void publishRejection(this.producer, {
      code,
      reason,
      record,
      value: event ? withEntityId(event) : (record.value ?? Buffer.alloc(0)),
      store_id: event?.store_id,
    });
  }
}
