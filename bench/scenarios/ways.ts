import { createHmac } from 'node:crypto';
import kafkajs from 'kafkajs';
import type { Installation } from '../../test/rig/index.js';
import { readRecordings } from '../../test/shop-day/recording.js';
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

/** A source in each store. `messageOf` gives a webhook's body, and its headers but for the value of the signature. */
const bySource =
  (platform: string, messageOf: (event: Outgoing) => [headers: string, body: string]): OpenWay =>
  async (cw, storeIds) => {
    const secret = 'the secret of the benchmark shop';
    const sourceIds = await createAll(cw, '/v1/sources', storeIds.length, (index) => ({
      platform,
      store_id: storeIds[index],
      secret,
    }));
    return postingWay(cw, 1, ([event]) => {
      const [headers, body] = messageOf(event!);
      const signature = createHmac('sha256', secret).update(body).digest('base64');
      return [`/ingest/sources/${sourceIds[event!.store]}`, `${headers}${signature}\r\n`, body];
    });
  };

export const byShopify = bySource('shopify', ({ number, order }) => [
  `X-Shopify-Topic: orders/create\r\nX-Shopify-Webhook-Id: ${number}\r\nX-Shopify-Hmac-Sha256: `,
  order,
]);

/** The first order of a real shop's recorded day, under ever new ids. */
export const byWooCommerce: OpenWay = (cw, storeIds) => {
  const { steps } = readRecordings().find(({ platform }) => platform === 'woocommerce')!;
  const { body } = steps
    .flatMap(({ webhooks }) => webhooks)
    .find(({ headers }) => headers['x-wc-webhook-topic'] === 'order.created')!;
  const afterId = body.slice(body.indexOf(','));
  return bySource('woocommerce', ({ number }) => [
    `X-WC-Webhook-Topic: order.created\r\nX-WC-Webhook-Delivery-ID: ${number}\r\nX-WC-Webhook-Signature: `,
    `{"id":${number}${afterId}`,
  ])(cw, storeIds);
};
