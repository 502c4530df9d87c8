import { createHmac } from 'node:crypto';
import kafkajs from 'kafkajs';
import type { Installation } from '../../test/rig/index.js';
import { createAll } from '../load/endpoints.js';
import { Poster } from '../load/poster.js';

export interface Outgoing {
  number: number;
  type: string;
  /** An index into the trial's stores. */
  store: number;
  entity: string;
  order: string;
}

/** One way into Cartwire. */
export interface Way {
  /** Events in one call of `send`, and how many calls may be under way. */
  size: number;
  parallel: number;
  send(events: Outgoing[]): Promise<void>;
  close(): void;
}

export type OpenWay = (cw: Installation, storeIds: readonly string[]) => Way | Promise<Way>;

const jsonOf = (storeIds: readonly string[], { number, type, store, entity, order }: Outgoing): string =>
  `{"type":"${type}","store_id":"${storeIds[store]}","idempotency_key":"${number}","entity_id":"${entity}","data":{"object":${order}}}`;

function postingWay(
  cw: Installation,
  size: number,
  request: (events: Outgoing[]) => [path: string, headers: string, body: string],
): Way {
  const poster = new Poster(Number(new URL(cw.ingestUrl).port));
  return {
    size,
    parallel: size === 1 ? 200 : 4,
    async send(events) {
      const status = await poster.post(...request(events));
      if (status !== 200 && status !== 202) throw new Error(`ingest answered ${status}`);
    },
    close: () => poster.close(),
  };
}

export const byHttp =
  (size = 1): OpenWay =>
  (cw, storeIds) =>
    postingWay(cw, size, (events) => {
      const list = events.map((event) => jsonOf(storeIds, event)).join();
      return ['/ingest/events', `Authorization: Bearer ${cw.token}\r\n`, size === 1 ? list : `[${list}]`];
    });

export const byInbox: OpenWay = async (cw, storeIds) => {
  const kafka = new kafkajs.Kafka({ brokers: cw.brokers, logLevel: kafkajs.logLevel.NOTHING });
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  return {
    size: 100,
    parallel: 2,
    async send(events) {
      await producer.send({
        topic: cw.topic('inbox'),
        messages: events.map((event) => ({ value: jsonOf(storeIds, event) })),
      });
    },
    close: () => void producer.disconnect(),
  };
};

export const byShopify: OpenWay = async (cw, storeIds) => {
  const secret = 'the secret of the benchmark shop';
  const sourceIds = await createAll(cw, '/v1/sources', storeIds.length, (index) => ({
    platform: 'shopify',
    store_id: storeIds[index],
    secret,
  }));
  return postingWay(cw, 1, ([event]) => {
    const { number, store, order } = event!;
    const signature = createHmac('sha256', secret).update(order).digest('base64');
    return [
      `/ingest/sources/${sourceIds[store]}`,
      `X-Shopify-Topic: orders/create\r\nX-Shopify-Webhook-Id: ${number}\r\nX-Shopify-Hmac-Sha256: ${signature}\r\n`,
      order,
    ];
  });
};
