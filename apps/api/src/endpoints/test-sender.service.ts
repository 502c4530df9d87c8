import { Injectable } from '@nestjs/common';
import { SpanKind } from '@opentelemetry/api';
import {
  dataFingerprint,
  covers,
  deliveryIdFor,
  entityKey,
  eventIdFor,
  kindOf,
  writeEnvelope,
  type CarriedEvent,
} from '#contracts';
import { Database, Settings } from '#database';
import { Producer } from '#kafka';
import { beginTrace } from '#runtime';
import type { Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';
import { badField } from '../http/problem.js';
import type { EndpointRow } from '../storage/entities.js';
import { confirmSettings, writeToKafka } from '../storage/availability.js';
import type { TestSend, TestSendView } from './endpoints.schemas.js';
import { testDataFor } from './test-data.js';

/** Hands delivery an event for one endpoint, which then takes the path of any other. */
@Injectable()
export class TestSender {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly producer: Producer,
    private readonly changes: Changes,
  ) {}

  /** `written` is the request's `data` as JSON text. */
  async send(caller: Caller, endpoint: EndpointRow, test: TestSend, written?: string): Promise<TestSendView> {
    const { type, store_id } = test;
    await confirmSettings(this.settings);
    const store = [...this.settings.stores.values()].find(
      (store) => covers(endpoint, store) && store.id === (store_id ?? store.id),
    );
    if (!store) throw badField('store_id', 'must be a store that the endpoint covers');
    const { schema_version, data } = await testDataFor(this.database, endpoint, test, written);
    await this.changes.announce(caller);

    const id = eventIdFor(store.id, type);
    const now = new Date();
    const created_at = now.toISOString();
    const { traceparent, span } = beginTrace('test send', undefined, { kind: SpanKind.PRODUCER });
    const event: CarriedEvent = {
      id,
      type,
      store_id: store.id,
      entity: entityKey(store.id, kindOf(type), id),
      accepted_at: now.getTime(),
      partition: 0,
      offset: 0,
      traceparent,
      body: writeEnvelope(
        { id, type, schema_version, store_id: store.id, account_id: store.account_id ?? undefined, created_at },
        data,
      ),
    };
    const delivery = {
      event,
      endpoint_id: endpoint.id,
      sequence: 0,
      failures: 0,
      settings_version: this.settings.version,
    };
    await writeToKafka(this.producer, () => {
      void this.producer.pack('attempts', 'events', {
        event,
        created_at,
        fingerprint: dataFingerprint(data),
        endpoint_ids: [endpoint.id],
        test: true,
      });
      void this.producer.pack('deliveries', 'deliveries', { ...delivery, test: true }, endpoint.id);
    }).finally(() => span?.end());
    return { event_id: id, delivery_id: deliveryIdFor(id, endpoint.id) };
  }
}
