import { LIMITS } from '#contracts';
import { kcat, type Installation } from '../rig/index.js';
import { newStore, rejectedWhere, summary, thin } from './harness.js';

const nested = (levels: number) => `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`;

export function publishingTests(installed: () => Installation, closing: { close(): unknown }[]) {
  test.concurrent.each([
    ['{"type":', 400, undefined],
    ['{"data":{}}', 422, 'type'],
    ['{"type":"cartwire.test","data":{}}', 422, 'type'],
    ['{"type":"a"}', 422, 'data'],
    ['{"type":"a","data":{},"store_id":"nowhere"}', 422, 'store_id'],
    ['{"type":"a","data":{},"created_at":"01/02/2027"}', 422, 'created_at'],
    ['[{"type":"a","data":{}},{"type":"a","data":[]}]', 422, '[1].data'],
    ['{"type":"order.placed","schema_version":1,"data":{"object":{"id":1}}}', 422, 'data'],
    ['{"specversion":"1.0","id":"1","type":"a","data":{}}', 422, 'source'],
  ])('%s is refused with %i, naming %s', async (body, status, field) => {
    const reply = await installed().publish(body);
    expect([reply.status, reply.body.field]).toEqual([status, field]);
  });

  test.concurrent('an event at the limits of size and nesting arrives, and one past them is refused', async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    const event = (data: string) => `{"type":"a","store_id":"${store.id}","data":${data}}`;
    const sized = (bytes: number) => event(`{"x":"${'x'.repeat(bytes - event('{"x":""}').length)}"}`);
    expect((await cw.publish(sized(LIMITS.eventBytes))).status).toBe(202);
    expect((await cw.publish(sized(LIMITS.eventBytes + 1))).status).toBe(413);
    expect((await cw.publish(event(nested(LIMITS.nesting)))).status).toBe(202);
    expect((await cw.publish(event(nested(LIMITS.nesting + 1)))).body.detail).toContain('nested deeper');
    expect((await cw.publish(Array(LIMITS.eventsPerRequest + 1).fill(JSON.parse(event('{}'))))).status).toBe(413);
    await store.received(2);
  });

  test.concurrent('a BOM, other spellings of names and another spelling of time read like clean input', async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    await cw.publish(`\ufeff{"Type":"Order.Placed","storeId":"${store.id.toUpperCase()}","createdAt":"2027-01-31 11:00:00+01:00",
      "data":{"object":{"id":"1"}}}\r\n`);
    expect(await store.received(1)).toMatchObject([{ type: 'order.placed', created_at: '2027-01-31T10:00:00.000Z' }]);
  });

  test.concurrent('a CloudEvent is a repeat only with the same source and id', async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    const time = '2027-01-31T10:00:00.000Z';
    const event = { specversion: '1.0', id: '1', type: 'com.example.sold', storeid: store.id, time, data: { n: 1 } };
    const headers = { 'content-type': 'application/cloudevents+json' };
    for (const source of ['/till/1', '/till/1']) await cw.publish({ ...event, source }, { headers });
    await kcat.produce(cw.brokers, cw.topic('inbox'), [{ ...event, source: '/till/2' }]);
    expect(await store.received(2)).toMatchObject(Array(2).fill({ created_at: time, data: { n: 1 } }));
  });

  test.concurrent('the inbox reads all four codecs, and a bad record holds up no other', async () => {
    const cw = installed();
    const store = await newStore(cw, closing);
    const codecs = ['gzip', 'lz4', 'snappy', 'zstd'] as const;
    await kcat.produce(cw.brokers, cw.topic('inbox'), ['not json', thin(0)], { partition: 0 });
    for (const codec of codecs) {
      // A batch that would not shrink is sent plain.
      const event = { type: 'a', store_id: store.id, data: { object: { id: codec }, filler: 'x'.repeat(2000) } };
      await kcat.produce(cw.brokers, cw.topic('inbox'), [event], { codec, partition: 0 });
    }
    expect(summary(await store.received(4))).toEqual(codecs.map((codec) => `a ${codec}`));
    const rejected = await rejectedWhere(
      cw,
      2,
      ({ source_id, store_id, origin }) => source_id === null && store_id === null && origin?.topic === 'inbox',
    );
    expect(rejected.map(({ code }) => code).sort()).toEqual(['invalid_json', 'unsaved_entity']);
  });
}
