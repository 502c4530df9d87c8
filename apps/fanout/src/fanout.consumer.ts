import { Controller } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import { DOMAIN_TOPICS, type CarriedEvent, type Delivery, type MatchedEvent } from '#contracts';
import { Database, Settings } from '#database';
import { Consume, KafkaTransport, Producer, publishRejection, type Batch, type KafkaRecord } from '#kafka';
import { continueTrace, eventAttributes, Tally, traceparentOf } from '#runtime';
import { readDomainEvent, withEntityId, type DomainEvent } from './domain-record.js';
import { ErasureGate } from './erasure-gate.service.js';
import { FANOUT_GROUP, Matching } from './matching/matching.service.js';
import { judge, RecentSightings, type Sighting, type Verdict } from './repeats/repeats.js';
import { readSightings } from './repeats/sightings.repository.js';

@Controller()
export class FanoutConsumer {
  private readonly recent = new RecentSightings();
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
    private readonly transport: KafkaTransport,
  ) {
    transport.watch(FANOUT_GROUP, {
      assigned: (partitions) => {
        this.recent.keepOnly(partitions.filter(({ shortened }) => !shortened));
        matching.startOver(partitions);
      },
    });
  }

  @Consume({ group: FANOUT_GROUP, topics: DOMAIN_TOPICS })
  async handle(batch: Batch): Promise<void> {
    const events: DomainEvent[] = [];
    for (const record of batch.records) {
      const event = readDomainEvent(record);
      if (event) events.push(event);
      else this.reject(record, 'invalid_envelope', 'Only Cartwire writes to the domain topics; publish to the inbox');
    }
    const { confirmed, logged } = await this.askPostgres(events);
    await this.gate.clean(events);
    await this.matching.prepare(batch, events, confirmed);

    for (const one of events) {
      const { event, sighting, record } = one;
      const first = this.recent.get(event.id) ?? logged.get(event.id);
      const verdict = judge(sighting, first, event.source_id === undefined);
      this.verdicts.add(verdict);
      if (verdict === 'new') {
        this.recent.add(sighting);
        await this.fanOut(one);
      } else if (verdict === 'conflict')
        this.reject(
          record,
          'conflict',
          `The idempotency key of ${event.id} was used within 24 hours with other data`,
          event,
        );
      // One event can have thousands of endpoints.
      const room = this.producer.room();
      if (room) await room;
    }
    batch.holdUntil(this.matching.finish(batch, this.producer.flushed()));
  }

  /** Without an answer in time, only the recent repeats are known, and the others are delivered. */
  private async askPostgres(events: DomainEvent[]): Promise<{ confirmed: boolean; logged: Map<string, Sighting> }> {
    const unknown = events.map(({ sighting }) => sighting).filter(({ id }) => !this.recent.get(id));
    const answer = await this.settings.ask(() => readSightings(this.database, unknown));
    return {
      confirmed: answer?.version === this.settings.version || (await this.settings.confirm()),
      logged: new Map(answer?.sightings?.map((sighting) => [sighting.id, sighting])),
    };
  }

  private async fanOut(one: DomainEvent): Promise<void> {
    const { event, record, createdAt, sighting } = one;
    const span = continueTrace('fanout', event.traceparent, { kind: SpanKind.CONSUMER });
    if (span) event.traceparent = traceparentOf(span);
    const matched: MatchedEvent = { event, created_at: createdAt, fingerprint: sighting.fingerprint, endpoint_ids: [] };
    if (one.isUntold) this.gate.markErased(event);
    for (const { endpoint, unfiltered } of one.isUntold ? [] : await this.matching.match(one)) {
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
        (matched.unfiltered_ids ??= []).push(id);
      }
      if (ordering === 'entity') {
        delivery.ordered = true;
        (matched.ordered_ids ??= []).push(id);
      }
      // Only the backlog can keep an entity's order through retries and crashes.
      void this.producer.pack(delivery.ordered ? 'held' : 'deliveries', 'deliveries', delivery, id);
    }
    this.transport.consumer(FANOUT_GROUP)?.pace.count(matched.endpoint_ids.length);
    // By entity, so that the event log has each entity's events in their order.
    void this.producer.pack('attempts', 'events', matched, event.entity);
    span
      ?.setAttributes(eventAttributes(event, 'process', this.producer.nameOf(record.topic)))
      .setAttribute('cartwire.endpoints.matched', matched.endpoint_ids.length)
      .end();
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
