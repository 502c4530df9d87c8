import { gzipSync } from 'node:zlib';
import { CloudEvent, HTTP, Kafka } from 'cloudevents';
import { LIMITS } from '#contracts';
import { eventually, kcat, type Installation } from '../rig/index.js';
import { newSource, newStore } from './harness.js';

type Headers = Record<string, string>;

const GZIP = { headers: { 'content-encoding': 'gzip' } };
const json = JSON.stringify;

export function formatTests(installed: () => Installation, closing: { close(): unknown }[]) {
  /** The newest rejected record of a source or a store. */
  const rejected = (query: string) =>
    eventually(async () => {
      const { data } = (await installed().api('GET', `/v1/rejected?${query}`)).body;
      expect(data).toHaveLength(1);
      return data[0];
    });

  test.concurrent('a gzip body is read up to the limit of a plain one', async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    const event = json({ type: 'a', store_id: store.id, data: { name: 'Müller' } });
    const padded = (bytes: number) => gzipSync(Buffer.concat([Buffer.from(event), Buffer.alloc(bytes, ' ')], bytes));
    const array = gzipSync(`[${event}${' '.repeat(LIMITS.requestBytes - Buffer.byteLength(event) - 2)}]`);
    const replies = await Promise.all([
      cw.publish(gzipSync(event), GZIP),
      cw.publish(array, GZIP),
      cw.publish(padded(LIMITS.requestBytes + 1), GZIP),
      cw.publish(gzipSync(event).subarray(0, -9), GZIP),
      cw.publish(event, GZIP),
      cw.publish(event, { headers: { 'content-encoding': 'br' } }),
      cw.publish(gzipSync(event)),
    ]);
    expect(replies.map(({ status, body }) => [status, body.code])).toEqual([
      [202, undefined],
      [202, undefined],
      [413, 'too_large'],
      [400, 'invalid_gzip'],
      [400, 'invalid_gzip'],
      [415, 'compressed'],
      [400, 'invalid_json'],
    ]);
    expect(replies.at(-1)!.body.detail).toContain('It looks like gzip');
    expect(await store.received(2)).toMatchObject(Array(2).fill({ data: { name: 'Müller' } }));
  });

  test.concurrent("the SDK's CloudEvent is the same event in either mode, by HTTP and by Kafka", async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    const time = '2027-01-31T10:00:00.000Z';
    // This data could be taken for an event itself.
    const data = { type: 'simple', sku: 'MUG', data: { colour: 'blue' } };
    const attributes = { type: 'product.updated', source: '/shop', storeid: store.id, subject: 'MUG', time };
    const [first, second] = ['1', '2'].map(
      (id) => new CloudEvent({ ...attributes, id, data, datacontenttype: 'application/json' }),
    );
    const post = async ({ body, headers }: { body: unknown; headers: object }) =>
      (await cw.publish(body, { headers: headers as Headers })).body.id;

    const id = await post(HTTP.binary(first!));
    const { value, headers } = Kafka.binary(second!);
    const given = Object.fromEntries(Object.entries(headers).filter(([, text]) => text)) as Headers;
    await kcat.produce(cw.brokers, cw.topic('inbox'), [value as object], { headers: given });
    const events = await store.received(2);
    expect(events).toMatchObject(Array(2).fill({ type: 'product.updated', created_at: time, data }));
    const ids = [await post(HTTP.structured(first!)), await post(HTTP.structured(second!))];
    expect(ids[0]).toBe(id);
    expect(events.map((event) => event.id).sort()).toEqual(ids.sort());
  });

  test.concurrent("an outbox's row is one event, with Debezium's router or without it", async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    const source = await newSource(cw, 'magento', store.id, { inbox: true });
    const { inbox_topic } = await source.show();
    const payload = '{"id": 9007199254740993, "total": 19.90}';
    const row = { id: 'row-1', aggregateid: '7', type: 'order.placed', payload };
    const change = (op: string, before: unknown, after: unknown) => ({
      before,
      after,
      source: { table: 'outbox' },
      op,
    });
    const routed = { schema: { type: 'string', optional: true }, payload };
    const headers = { id: row.id, eventType: row.type, store_id: store.id };
    await kcat.produce(cw.brokers, cw.topic('inbox'), [routed], { key: '7', headers });
    const changes = [change('c', null, row), change('d', row, null), change('c', null, { ...row, id: 'row-2' })];
    await kcat.produce(cw.brokers, inbox_topic, changes, { key: json({ id: row.id }) });
    await store.received(2);
    expect(store.receiver.requests.filter(({ body }) => body.includes(`"data":${payload}}`))).toHaveLength(2);

    await kcat.produce(cw.brokers, inbox_topic, [json(payload)], { headers: { id: 'row-3' } });
    expect((await rejected(`source_id=${source.id}`)).reason).toContain('type:header:eventType');
  });

  test.concurrent('a record that had its fields in headers can be resubmitted', async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    const typo = `${store.id}-typo`;
    const headers = { ce_specversion: '1.0', ce_id: '1', ce_source: '/shop', ce_type: 'a', ce_storeid: typo };
    await kcat.produce(cw.brokers, cw.topic('inbox'), [{ n: 1 }], { headers });
    const { id } = await rejected(`store_id=${typo}`);
    await cw.api('POST', `/v1/rejected/${id}/resubmit`, { to_store_id: store.id });
    expect(await store.received(1)).toMatchObject([{ type: 'a', data: { n: 1 } }]);
  });

  test.concurrent("a record in a schema registry's framing is rejected as that", async () => {
    const cw = installed();
    const source = await newSource(cw, 'magento', (await newStore(cw, closing)).id, { inbox: true });
    await kcat.produce(cw.brokers, (await source.show()).inbox_topic, [Buffer.from('000000002a06666f6f', 'hex')]);
    expect((await rejected(`source_id=${source.id}`)).reason).toContain(
      "schema registry's framing, with the schema id 42",
    );
  });
}
