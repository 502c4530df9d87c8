import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, writePack } from '#contracts';
import { subscribeCrowd } from './flows/crowd.js';
import { firstSendOf } from './flows/first-send.js';
import { kafkaOf, withAdmin } from './flows/kafka-admin.js';
import { closeReceivers, dataOf, range, subscribe } from './flows/subscribe.js';
import { call, eventually, install, kcat, scratchDir } from './rig/index.js';

const shifted = (ms) => ({
  CLOCK_SHIFT_MS: String(ms),
  NODE_OPTIONS: `--import=${new URL('flows/shifted-clock.js', import.meta.url).href}`,
});

const dir = scratchDir();
function fileOf(name, content) {
  writeFileSync(join(dir.path, name), content);
  return join(dir.path, name);
}

let cw, workers;
beforeAll(async () => {
  cw = await install({ env: { CARTWIRE_KAFKA_PARTITIONS: '1' } });
  [workers] = await Promise.all([
    cw.serve(['fanout', 'delivery', 'audit'], shifted(-120_000)),
    cw.serve(['ingest'], shifted(-30_000)),
    cw.serve(['api'], shifted(30_000)),
  ]);
});
afterAll(() => Promise.all([cw?.stop(), closeReceivers(), dir.remove()]));

const rejectedFrom = (topic) =>
  cw.sql(`SELECT code, reason FROM rejected WHERE origin ->> 'topic' = $1 ORDER BY rejected_at`, [topic]);
const metrics = async () => (await fetch(`http://127.0.0.1:${workers.opsPort}/metrics`)).text();

test("with the API's clock a minute ahead of ingest's, an endpoint gets just the events published after it was made", async () => {
  const first = await subscribe(cw);
  // Frozen, fanout meets both events with both endpoints known.
  process.kill(workers.pid, 'SIGSTOP');
  await first.publish({ data: { n: 1 } });
  const second = await subscribe(cw, undefined, { event_types: [first.type] });
  await first.publish({ data: { n: 2 } }).finally(() => process.kill(workers.pid, 'SIGCONT'));
  await Promise.all([first.logged({ delivered: 2 }), second.logged({ delivered: 1 })]);
  expect(second.requests.map(dataOf)).toEqual([{ n: 2 }]);
});

test.concurrent(
  "with delivery's clock two minutes behind Postgres's, ordered events and replays do not wait",
  async () => {
    const erp = await subscribe(cw, undefined, { ordering: 'entity' });
    const [first] = await erp.publishAll(range(3).map(() => ({ entity_id: 'a' })));
    await erp.logged({ delivered: 3 });
    const plain = await subscribe(cw);
    for (const [endpoint, eventId] of [
      [erp, first],
      [plain, await plain.publish()],
    ])
      await cw.api('POST', `/v1/deliveries/${(await endpoint.settled(eventId, 'delivered')).id}/replay`);
    await Promise.all([erp.arrived(4), plain.arrived(2)]);
  },
);

test.concurrent(
  "with delivery's clock behind ingest's, a first send that is read after its discard is not made",
  async () => {
    const erp = await subscribe(cw, undefined, { status: 'paused' });
    const eventId = await erp.publish();
    const { id } = await erp.settled(eventId, 'held');
    expect(await cw.api('POST', `/v1/deliveries/${id}/discard`)).toMatchObject({ status: 200 });
    await erp.change({ status: 'active' });
    await (await firstSendOf(cw, erp.id, eventId)).repeat();
    await erp.settled(await erp.publish(), 'delivered');
    expect(erp.requests).toHaveLength(1);
  },
);

test.concurrent(
  'a batch that inflates past the limit is set aside in each codec, and large ones within it pass',
  async () => {
    const erp = await subscribe(cw);
    const args = ['-X', 'message.max.bytes=100000000', '-X', 'batch.num.messages=1'];
    const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
    for (const codec of codecs) {
      const event = JSON.stringify([{ type: erp.type, data: { codec } }]);
      // kcat sends each file as one record, and is far quicker with those than with a long input.
      const files = [fileOf('large', ' '.repeat(LIMITS.inflatedBytes + 1)), fileOf('event', event.padEnd(3 << 20))];
      await kcat.produce(cw.brokers, cw.topic('inbox'), [], { codec, args: [...args, ...files] });
    }
    await erp.logged({ delivered: 4 });
    const tooLarge = { code: 'too_large', reason: expect.stringContaining(`more than ${LIMITS.inflatedBytes} bytes`) };
    await eventually(async () => expect(await rejectedFrom('inbox')).toEqual(codecs.map(() => tooLarge)));
  },
);

test.concurrent('stray bytes and packs of nonsense go to rejected, on every internal topic', async () => {
  const erp = await subscribe(cw);
  const ref = { id: 'evt_1', type: 'a.b', store_id: 'default', entity: 'default/a/1', traceparent: '' };
  const event = { ...ref, accepted_at: Date.now(), partition: 0, offset: 0, body: Buffer.from('{}') };
  const item = { event, endpoint_id: erp.id, sequence: 0, failures: 0 };
  const strays = [
    Buffer.from('089601', 'hex'),
    Buffer.from('0200000000', 'hex'),
    writePack('parcels', [item]),
    writePack('deliveries', [{ ...item, sequence: 'first' }]),
    writePack('deliveries', [{ ...item, event: { ...event, accepted_at: 1e300 } }]),
    writePack('steps', [{ ...item, status: 'lost', at: Date.now() }]),
    writePack('events', [{ event, created_at: 'soon', fingerprint: 1, endpoint_ids: [] }]),
  ];
  const topics = ['deliveries', 'held', 'retry.5s', 'retry.dlq', 'attempts'];
  await Promise.all(topics.map((topic) => kcat.produce(cw.brokers, cw.topic(topic), strays)));
  await erp.settled(await erp.publish(), 'delivered');
  for (const topic of topics)
    await eventually(async () =>
      expect(await rejectedFrom(topic)).toMatchObject(strays.map(() => ({ code: 'invalid_record' }))),
    );
});

test.concurrent("slow uploads past the limit are refused at once, and keep out no other sender's request", async () => {
  const erp = await subscribe(cw);
  const { token } = (await cw.api('POST', '/v1/keys', { name: 'slow', role: 'publisher' })).body;
  const headers = { authorization: `Bearer ${token}`, 'content-length': LIMITS.requestBytes };
  const refusals = [];
  const uploads = range(110).map(() => {
    const upload = request(`${cw.ingestUrl}/ingest/events`, { method: 'POST', headers, agent: false });
    upload.on('error', () => undefined).write('[');
    return upload.on('response', async (response) => refusals.push(JSON.parse((await once(response, 'data'))[0])));
  });
  try {
    await eventually(() => expect(refusals).toHaveLength(110 - Math.floor(LIMITS.uploadsBytes / LIMITS.requestBytes)));
    expect(refusals[0]).toMatchObject({ status: 503, code: 'too_many_uploads' });
    expect(refusals[0].detail).toContain(String(LIMITS.uploadsBytes));
    expect(await cw.publish({ type: erp.type, data: {} }, { token })).toMatchObject({ status: 202 });
    await erp.publishAll(range(9).map(() => ({ type: 'order.unwanted', data: { text: 'x'.repeat(1_000_000) } })));
  } finally {
    for (const upload of uploads) upload.destroy();
  }
});

test.concurrent('a client that reads only after it has sent all still sees why it was refused', async () => {
  const { port } = new URL(cw.ingestUrl);
  const bytes = LIMITS.requestBytes + 1;
  const head = `POST /ingest/events HTTP/1.1\r\nhost: a\r\nconnection: close\r\nauthorization: Bearer ${cw.token}`;
  const socket = connect(Number(port), '127.0.0.1').pause();
  const sent = `${head}\r\ncontent-length: ${bytes}\r\n\r\n${' '.repeat(bytes)}`;
  await new Promise((resolve, reject) => socket.on('error', reject).write(sent, resolve));
  expect(await text(socket)).toMatch(/^HTTP\/1.1 413 .*larger than 10485760 bytes/s);
});

test.concurrent('pipelined requests are answered in turn, whatever another client has left unfinished', async () => {
  const erp = await subscribe(cw);
  const open = () => connect(Number(new URL(cw.ingestUrl).port), '127.0.0.1');
  const post = (data, headers = '') => {
    const body = JSON.stringify({ type: erp.type, data });
    const head = `POST /ingest/events HTTP/1.1\r\nhost: a\r\nauthorization: Bearer ${cw.token}\r\n${headers}`;
    return `${head}content-length: ${body.length}\r\n\r\n${body}`;
  };
  const get = (path) => `GET ${path} HTTP/1.1\r\nhost: a\r\n\r\n`;
  const aborted = open();
  await new Promise((resolve) => aborted.write(post({ n: 0 }).slice(0, -1), resolve));
  aborted.resetAndDestroy();

  const socket = open();
  const large = post({ n: 1, text: 'x'.repeat(40_000) });
  const others = [get('/healthz'), get('/metrics'), get('/nothing'), post({ n: 2 }, 'expect: 100-continue\r\n')];
  socket.write([large, ...others, post({ n: 3 }, 'connection: close\r\n')].join(''));
  const answers = await text(socket);
  expect(answers.match(/(?<=HTTP\/1\.1 )\d{3}/g).join(' ')).toBe('202 200 200 404 100 202 202');
  expect(answers).toContain('keep-alive: timeout=75');
  await erp.logged({ delivered: 3 });
  expect(new Set(erp.requests.map((request) => dataOf(request).n))).toEqual(new Set([1, 2, 3]));
});

test.concurrent('a body of unknown length is read whole', async () => {
  const erp = await subscribe(cw);
  const post = async (parts) => {
    const upload = request(`${cw.ingestUrl}/ingest/events`, {
      method: 'POST',
      headers: { authorization: `Bearer ${cw.token}` },
    });
    for (const part of parts) upload.write(part);
    return (await once(upload.end(), 'response'))[0].resume().statusCode;
  };
  const words = range(3000).map((n) => `word number ${n}, `);
  expect(await post([`{"type":"${erp.type}","data":{"text":"`, ...words, '"}}'])).toBe(202);
  await erp.arrived(1);
  expect(dataOf(erp.requests[0]).text).toBe(words.join(''));
});

test.concurrent(
  'secrets that cannot be decrypted hold only their own endpoint or source, and can be given again',
  async () => {
    const [damaged, healthy] = [await subscribe(cw), await subscribe(cw)];
    const source = (await cw.api('POST', '/v1/sources', { platform: 'shopify', secret: 'a secret of the shop' })).body;
    const [{ secrets }] = await cw.sql('SELECT secrets FROM endpoints WHERE id = $1', [damaged.id]);
    await cw.sql(`UPDATE endpoints SET secrets = secrets || 'AAAA' WHERE id = $1`, [damaged.id]);
    await cw.sql(`UPDATE sources SET secrets = 'v1.00000000.a.b.c' WHERE id = $1`, [source.id]);
    await eventually(async () => expect(await metrics()).toMatch(/^cartwire_secrets_unreadable\S* 2$/m));

    const held = await damaged.publish();
    expect(await damaged.settled(held, 'held')).toMatchObject({ reason: 'secrets_unreadable', attempts: [] });
    const later = await subscribe(cw, undefined, { event_types: [healthy.type] });
    await healthy.publish();
    await Promise.all([healthy.arrived(1), later.arrived(1)]);
    const listed = (await cw.api('GET', '/v1/endpoints?limit=100')).body.data.filter((one) => one.secrets_error);
    expect(listed).toMatchObject([
      { id: damaged.id, secrets_error: 'A stored secret is damaged, and cannot be decrypted' },
    ]);
    expect((await cw.api('GET', `/v1/sources/${source.id}`)).body.secrets_error).toContain('CARTWIRE_ENCRYPTION_KEY');
    const hook = () => call('POST', `${cw.ingestUrl}/ingest/sources/${source.id}`, {}, null);
    await eventually(async () =>
      expect(await hook()).toMatchObject({ status: 503, body: { code: 'secrets_unreadable' } }),
    );

    for (const path of [`/v1/endpoints/${damaged.id}`, `/v1/sources/${source.id}`])
      expect(
        await cw.api('PATCH', path, path.includes('sources') ? { name: 'a' } : { description: 'a' }),
      ).toMatchObject({ status: 409 });
    const mended = await cw.api('PATCH', `/v1/sources/${source.id}`, { secret: 'the secret, given again' });
    expect(mended).toMatchObject({ status: 200, body: { secrets_error: null } });
    await cw.sql('UPDATE endpoints SET secrets = $2 WHERE id = $1', [damaged.id, secrets]);
    await eventually(async () => expect(await metrics()).toMatch(/^cartwire_secrets_unreadable\S* 0$/m));
    expect((await damaged.settled(held, 'delivered')).attempts).toHaveLength(1);
  },
);

test("a transactional producer's markers and aborted records are committed too, so a quiet inbox shows no lag", async () => {
  const erp = await subscribe(cw);
  const topic = cw.topic('inbox');
  const producer = kafkaOf(cw).producer({ transactionalId: topic, createPartitioner: () => () => 0 });
  await producer.connect();
  for (const end of ['commit', 'abort', 'abort']) {
    const transaction = await producer.transaction();
    await transaction.send({ topic, messages: [{ value: JSON.stringify({ type: erp.type, data: { end } }) }] });
    await transaction[end]();
  }
  await producer.disconnect();
  await erp.logged({ delivered: 1 });
  await withAdmin(cw, (admin) =>
    eventually(async () => {
      const [{ partitions }] = await admin.fetchOffsets({ groupId: cw.topic('ingest'), topics: [topic] });
      expect(partitions[0].offset).toBe((await admin.fetchTopicOffsets(topic))[0].high);
    }),
  );
  expect(erp.requests.map(dataOf)).toEqual([{ end: 'commit' }]);
});

test("a filter past its budget holds only its own delivery, and the endpoint's key cannot read the event", async () => {
  const costly = await subscribe(cw, undefined, { filter: 'data.lines.all(a, data.lines.all(b, a >= 0 && b >= 0))' });
  const healthy = await subscribe(cw, undefined, { event_types: [costly.type] });
  const key = await cw.api('POST', '/v1/keys', { name: 'feed', role: 'viewer', endpoint_id: costly.id });
  const [large, small] = await costly.publishAll([6000, 2].map((count) => ({ data: { lines: range(count) } })));
  await Promise.all([healthy.arrived(2), costly.logged({ held: 1, delivered: 1 })]);
  expect(JSON.stringify(await costly.settled(large, 'held'))).toContain('filter_over_budget');
  const read = (path) => cw.api('GET', `/v1/events${path}`, undefined, key.body.token);
  expect((await read('')).body.data.map(({ id }) => id)).toEqual([small]);
  expect((await read(`/${large}`)).status).toBe(404);
});

test('an event for 1,000 endpoints, which fanout and delivery pass on in the background, reaches each once', async () => {
  const crowd = await subscribeCrowd(cw, 1000);
  const id = await crowd.publish();
  await eventually(async () =>
    expect(await cw.sql(`SELECT FROM deliveries WHERE event_id = $1 AND status = 'delivered'`, [id])).toHaveLength(
      1000,
    ),
  );
  expect(crowd.requests).toHaveLength(1000);
});

test('hanging endpoints with more work than memory has room for keep to their part, and their neighbours flow', async () => {
  const BYTES = 1_000_000;
  const options = { timeout_ms: 30_000, withheld_fields: ['data.secret'] };
  const first = await subscribe(cw, () => undefined, options);
  const others = range(15).map(() => subscribe(cw, () => undefined, { ...options, event_types: [first.type] }));
  const hanging = [first, ...(await Promise.all(others))];
  const neighbours = await Promise.all(['none', 'entity'].map((ordering) => subscribe(cw, undefined, { ordering })));
  await first.publishAll(range(8).map(() => ({ data: { secret: 1, text: 'x'.repeat(BYTES) } })));
  const sentBytes = () => hanging.reduce((sum, { requests }) => sum + requests.length * BYTES, 0);
  const heldBytes = async () => (await cw.sql('SELECT FROM backlog WHERE type = $1', [first.type])).length * BYTES;
  await eventually(async () => expect(sentBytes() + (await heldBytes())).toBeGreaterThanOrEqual(16 * 8 * BYTES));

  for (const erp of neighbours) await erp.publishAll(range(5).map(() => ({ entity_id: 'a' })));
  for (const erp of neighbours) await erp.logged({ delivered: 5 });
  // An endpoint that has not been tried may start a request up to 60% of the 64 MiB.
  expect(sentBytes()).toBeLessThanOrEqual(0.6 * (64 << 20) + BYTES);
  for (const { id } of hanging) await cw.api('DELETE', `/v1/endpoints/${id}`);
});

// Last, since it leaves the inbox full.
test('a full inbox waits for a pipeline that is behind, and an event over HTTP goes ahead of it', async () => {
  const erp = await subscribe(cw);
  const written = () =>
    withAdmin(cw, async (admin) => Number((await admin.fetchTopicOffsets(cw.topic('events.order')))[0].high));
  const before = await written();
  process.kill(workers.pid, 'SIGSTOP');
  try {
    const hundred = JSON.stringify(range(100).map((n) => ({ type: 'order.bulk', data: { n, text: 'x'.repeat(20) } })));
    await kcat.produce(
      cw.brokers,
      cw.topic('inbox'),
      range(500).map(() => hundred),
    );
    await eventually(async () => expect(await written()).toBeGreaterThan(before));
    await sleep(2000);
    await erp.publish();
    expect((await written()) - before).toBeLessThan(10_000);
  } finally {
    process.kill(workers.pid, 'SIGCONT');
  }
  await erp.arrived(1);
});

test.concurrent('a large array goes in slices, and keeps its ids, its order and its check of every event', async () => {
  const erp = await subscribe(cw, undefined, { batch: { max_events: 500, max_wait_ms: 50 } });
  const events = range(500).map((n) => ({ type: erp.type, entity_id: 'a', data: { n } }));
  const publish = (body) => cw.publish(body, { headers: { 'idempotency-key': 'large' } });
  expect(await publish([...events, { type: erp.type, store_id: 'no-such', data: {} }])).toMatchObject({ status: 422 });
  const { ids } = (await publish(events)).body;
  expect((await publish(events)).body.ids).toEqual(ids);
  await erp.logged({ delivered: 500 });
  const logged = await cw.sql('SELECT id FROM events WHERE type = $1 ORDER BY topic_offset', [erp.type]);
  expect(logged.map(({ id }) => id)).toEqual(ids);
});
