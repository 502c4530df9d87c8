import { spawn } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { program, type Installation } from '../../test/rig/index.js';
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
  const kcat = spawn(await program('kcat'), ['-P', '-b', cw.brokers.join(), '-t', cw.topic('inbox'), '-z', 'lz4'], {
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  return {
    size: 100,
    parallel: 1,
    // kcat reads in blocks, and keeps the last lines back until more comes. Blank lines push them through.
    send: (events) =>
      new Promise((sent) =>
        kcat.stdin.write(`${events.map((event) => jsonOf(storeIds, event)).join('\n')}${'\n'.repeat(1024)}`, () =>
          sent(),
        ),
      ),
    close: () => kcat.stdin.end(),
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
