import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import pg from 'pg';
import { Webhook } from 'standardwebhooks';
import { eventsIn, Inbox, startWorker, verify, webhookListener, type Handler } from '#receiver';
import { generateSecret } from '#webhook';
import { eventually, execute, freePort, install, PACKAGE_DIR, type Installation } from './rig/index.js';

const secret = generateSecret();
let cw: Installation;
let pool: pg.Pool;
let inboxes = 0;
const closers: (() => unknown)[] = [];

beforeAll(async () => {
  cw = await install({ migrate: false });
  pool = new pg.Pool({ connectionString: cw.databaseUrl });
  await pool.query('CREATE TABLE effects (event_id text, body text)');
});
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));
afterAll(async () => {
  await pool.end();
  await cw.stop();
});

const eventText = (id: string, second = 0) =>
  `{"id":"${id}","type":"order.placed","created_at":"2027-01-01T10:00:0${second}.000Z","data":{"n":9007199254740993,"s":"a\\u0000"}}`;

function signed(body: string, ageSeconds = 0, key = secret) {
  const at = new Date(Date.now() - ageSeconds * 1000);
  return {
    'webhook-id': 'evt_1',
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': new Webhook(key).sign('evt_1', at, body),
  };
}

const record: Handler = (event, transaction, text) =>
  transaction.query('INSERT INTO effects VALUES ($1, $2)', [event.id, text]);
const effects = (pattern: string) => cw.sql('SELECT * FROM effects WHERE event_id LIKE $1 ORDER BY 1', [pattern]);

async function listen(inbox: Inbox) {
  const server = createServer(webhookListener({ inbox, secret, onError: () => undefined }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return async (body: string | Buffer, headers: object = signed(body.toString())) =>
    (await fetch(url, { method: 'POST', body, headers: { ...headers } })).status;
}

async function receiver() {
  const table = `inbox_${inboxes++}`;
  const inbox = new Inbox(pool, table);
  await Promise.all([inbox.setUp(), inbox.setUp()]);
  const work = (handle: Handler) => closers.push(startWorker(inbox, handle, { onError: () => undefined }).stop);
  const idle = () =>
    eventually(async () => expect(await cw.sql(`SELECT FROM ${table} WHERE done_at IS NULL`)).toEqual([]));
  return { inbox, table, work, idle, post: await listen(inbox) };
}

test('verification takes any listed secret and any letter case, and nothing altered, old or early', () => {
  const body = eventText('evt_1');
  const shouted = Object.fromEntries(
    Object.entries(signed(body, 280)).map(([name, value]) => [name.toUpperCase(), value]),
  );
  verify(body, shouted, { secret: [generateSecret(), secret] });
  verify(body, new Headers(signed(body)), { secret });
  const refusal = (headers: Record<string, string>) => expect(() => verify(body, headers, { secret }));
  refusal(signed(`${body} `)).toThrow('no signature matches');
  refusal({ ...signed(body), 'webhook-id': 'evt_2' }).toThrow('no signature matches');
  refusal({ ...signed(body), 'webhook-signature': 'v1, v1' }).toThrow('no signature matches');
  refusal(signed(body, 310)).toThrow('five minutes');
  refusal(signed(body, -310)).toThrow('five minutes');
  refusal({}).toThrow('webhook-timestamp is missing');
  expect(() => verify(body, signed(body), { secret: '' })).toThrow('the secret is empty');
});

test('50 concurrent copies of one webhook have one effect, under several workers', async () => {
  const { post, work, idle } = await receiver();
  for (let workers = 0; workers < 4; workers++) work(record);
  const body = eventText('copy');
  expect(await Promise.all(Array.from({ length: 50 }, () => post(body)))).toEqual(Array(50).fill(204));
  await idle();
  expect(await post(body)).toBe(204);
  await idle();
  expect(await effects('copy')).toEqual([{ event_id: 'copy', body }]);
});

test('a compressed batch is stored whole, and handled by created_at', async () => {
  const { post, work, idle } = await receiver();
  const body = `{"events":[${eventText('a', 3)},${eventText('b', 1)},${eventText('c', 2)},${eventText('b', 1)}]}`;
  expect(await post(gzipSync(body), { ...signed(body), 'content-encoding': 'gzip' })).toBe(204);
  const handled: string[] = [];
  work(({ id }) => handled.push(id));
  await idle();
  expect(handled).toEqual(['b', 'c', 'a']);
});

test.each<[string, Handler]>([
  ['throws', () => Promise.reject(new Error('not yet'))],
  ['loses its connection', (_, transaction) => transaction.query('SELECT pg_terminate_backend(pg_backend_pid())')],
])('a handler that %s leaves no effect, and is tried again', async (name, fail) => {
  const { inbox, work, idle } = await receiver();
  let tries = 0;
  work(async (...given) => {
    await record(...given);
    if (given[0].id === `${name} 1` && tries++ === 0) await fail(...given);
  });
  await inbox.store(eventsIn(`{"events":[${eventText(`${name} 1`, 1)},${eventText(`${name} 2`, 2)}]}`));
  await idle();
  expect(tries).toBe(2);
  expect(await effects(`${name}%`)).toMatchObject([{ event_id: `${name} 1` }, { event_id: `${name} 2` }]);
  expect([await inbox.prune(), await inbox.prune(0)]).toEqual([0, 2]);
});

test('nothing is acknowledged that was not stored', async () => {
  const { post, table } = await receiver();
  const body = eventText('refused');
  expect(await post(body, signed(body, 0, generateSecret()))).toBe(401);
  expect(await post('{"events":[{}]}')).toBe(400);
  expect(await post(gzipSync(Buffer.alloc(9 << 20)), { 'content-encoding': 'gzip' })).toBe(400);
  expect(await cw.sql(`SELECT FROM ${table}`)).toEqual([]);

  const away = await listen(new Inbox(new pg.Pool({ host: '127.0.0.1', port: await freePort() })));
  expect(await away(body)).toBe(503);
});

test('importing the kit loads neither Nest nor Kafka', async () => {
  const hook = `export const resolve = (name, context, next) => {
    if (/nestjs|kafka/.test(name)) throw new Error('loaded ' + name);
    return next(name, context);
  }`;
  const importing = (name: string) =>
    execute(process.execPath, ['--input-type=module'], {
      cwd: PACKAGE_DIR,
      input: `import { register } from 'node:module';
        register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
        await import('${name}');`,
    });
  expect(await importing('cartwire/receiver')).toMatchObject({ code: 0, stderr: '' });
  expect((await importing('kafkajs')).stderr).toContain('loaded kafkajs');
});
