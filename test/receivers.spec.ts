import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { Webhook } from 'standardwebhooks';
import { catchUp, Inbox } from '#receiver';
import { generateSecret } from '#webhook';
import { codeIn } from './flows/manual.js';
import { closeReceivers, range, subscribe } from './flows/subscribe.js';
import {
  cleanEnv,
  eventually,
  freePort,
  install,
  PACKAGE_DIR,
  program,
  receive,
  scratchDir,
  type Installation,
} from './rig/index.js';

const [nodeSnippet, kitSnippet] = codeIn('receivers.md', 'js');
const dir = scratchDir();
const children: ChildProcess[] = [];
let cw: Installation;
let php: string;

beforeAll(async () => {
  [cw, php] = await Promise.all([install(), program('php')]);
  await cw.serve();
}, 300_000);
afterAll(async () => {
  for (const child of children) child.kill('SIGKILL');
  await closeReceivers();
  await cw.stop();
  dir.remove();
});

function start(command: string, args: string[], env: Record<string, string>) {
  const child = spawn(command, args, { cwd: PACKAGE_DIR, env: { ...cleanEnv(), ...env } });
  children.push(child);
  const running = { output: '', stop: (signal: NodeJS.Signals) => (child.kill(signal), once(child, 'exit')) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (running.output += chunk));
  return running;
}
const startNode = (code: string, env: Record<string, string>) =>
  start(process.execPath, ['--input-type=module', '--eval', code], env);

async function place() {
  const env = { PORT: String(await freePort()), WEBHOOK_SECRET: generateSecret() };
  const url = `http://127.0.0.1:${env.PORT}`;
  const listening = () => eventually(async () => expect((await fetch(url, { method: 'POST' })).status).toBe(401));
  return { env, url, secret: env.WEBHOOK_SECRET, listening };
}

const keyFor = async (endpoint_id: string) =>
  (await cw.api('POST', '/v1/keys', { role: 'viewer', endpoint_id })).body.token;

test.concurrent.each(['Node', 'PHP'])(
  "the manual's %s receiver takes real webhooks and no others",
  async (language) => {
    const { env, url, secret, listening } = await place();
    const script = join(dir.path, `${language}.php`);
    if (language === 'PHP') writeFileSync(script, codeIn('receivers.md', 'php')[0]!);
    const server =
      language === 'PHP' ? start(php, ['-S', `127.0.0.1:${env.PORT}`, script], env) : startNode(nodeSnippet!, env);
    await listening();

    for (const batch of [null, { max_wait_ms: 50 }]) {
      const endpoint = await subscribe(cw, undefined, { url, secret, batch });
      await cw.api('POST', `/v1/endpoints/${endpoint.id}/rotate-secret`);
      const ids = await endpoint.publishAll([{ data: { name: 'Café / 店' } }, {}]);
      await endpoint.logged({ delivered: 2 });
      for (const id of ids) await eventually(() => expect(server.output).toContain(`${id} ${endpoint.type}`));
    }

    const body = '{"id":"evt_1","type":"order.placed","created_at":"2027-01-01T10:00:00Z"}';
    const post = async (key: string, ageSeconds: number) => {
      const at = new Date(Date.now() - ageSeconds * 1000);
      const headers = {
        'webhook-id': 'evt_1',
        'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
        'webhook-signature': new Webhook(key).sign('evt_1', at, body),
      };
      return (await fetch(url, { method: 'POST', body, headers })).status;
    };
    expect([await post(secret, 0), await post(secret, 400), await post(generateSecret(), 0)]).toEqual([204, 401, 401]);
  },
);

test.concurrent('a receiver that was off for a while catches up with none missed and none twice', async () => {
  const { env, url, secret, listening } = await place();
  await cw.sql('CREATE TABLE invoices (order_id text)');
  await cw.api('POST', '/v1/stores', { id: 'erp', name: 'ERP' });
  const options = { url, secret, event_types: ['order.placed'], store_ids: ['erp'], retry_schedule_seconds: [] };
  const endpoint = await subscribe(cw, undefined, options);
  const more = { DATABASE_URL: cw.databaseUrl, CARTWIRE_URL: cw.apiUrl, CARTWIRE_KEY: await keyFor(endpoint.id) };
  const order = (id: number) => ({ type: 'order.placed', store_id: 'erp', data: { object: { id: String(id) } } });
  const invoiced = (count: number) =>
    eventually(async () => {
      const rows = await cw.sql('SELECT order_id::int FROM invoices ORDER BY 1');
      expect(rows.map(({ order_id }) => order_id)).toEqual(range(count));
    });

  const first = startNode(kitSnippet!, { ...env, ...more });
  await listening();
  await endpoint.publishAll(range(5).map(order));
  await invoiced(5);
  await first.stop('SIGKILL');

  // More than a page, and one that the shop reports a year late. No webhook will bring any of them.
  await endpoint.change({ status: 'paused' });
  const late = { ...order(250), created_at: new Date(Date.now() - 365 * 86_400_000) };
  await endpoint.publishAll([...range(250).slice(5).map(order), late]);
  await eventually(async () => expect(await endpoint.deliveries('status=held')).not.toEqual([]));
  await eventually(async () => expect(await cw.sql(`SELECT FROM events WHERE store_id = 'erp'`)).toHaveLength(251));
  startNode(kitSnippet!, { ...env, ...more });
  await invoiced(251);

  await endpoint.change({ status: 'active' });
  await eventually(async () => expect(await endpoint.deliveries('status=held')).toEqual([]));
  await endpoint.publish(order(251));
  await invoiced(252);
});

test.concurrent('catching up goes on from its place, and can leave out the past', async () => {
  const endpoint = await subscribe(cw);
  const pool = new pg.Pool({ connectionString: cw.databaseUrl });
  const inbox = new Inbox(pool, 'second_inbox');
  await inbox.setUp();
  const options = { apiUrl: `${cw.apiUrl}/`, token: await keyFor(endpoint.id), since: new Date('2020-01-01') };
  await endpoint.publishAll([{ created_at: '2019-01-01' }, {}, {}]);
  await endpoint.logged({ delivered: 3 });
  expect(await catchUp(inbox, options)).toBe(2);
  await pool.query('TRUNCATE second_inbox');
  expect(await catchUp(inbox, options)).toBe(0);
  await expect(catchUp(inbox, { ...options, token: 'wrong' })).rejects.toThrow('answered 401');
  await pool.end();
});

test.concurrent('the example consumer drops repeats and continues the trace', async () => {
  const collector = await receive();
  const traceId = '7'.repeat(32);
  const event = { type: 'order.placed', idempotency_key: 'sale', data: { object: { id: '1', total: '49.90' } } };
  const publish = () => cw.publish(event, { headers: { traceparent: `00-${traceId}-${'8'.repeat(16)}-01` } });
  const { id } = (await publish()).body;
  await publish();

  const consumer = start(process.execPath, ['examples/new-consumer.js'], {
    CARTWIRE_KAFKA_BROKERS: cw.brokers.join(),
    CARTWIRE_TOPIC_PREFIX: cw.env.CARTWIRE_TOPIC_PREFIX!,
    DATABASE_URL: cw.databaseUrl,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
  });
  await eventually(() => expect(consumer.output).toContain(`repeat ${id} in trace ${traceId}`));
  expect(await cw.sql('SELECT total FROM sales WHERE event_id = $1', [id])).toEqual([{ total: '49.90' }]);
  expect(await consumer.stop('SIGTERM')).toEqual([0, null]);
  const spans = collector.requests.flatMap(({ body }) => JSON.parse(String(body)).resourceSpans[0].scopeSpans[0].spans);
  expect(spans).toContainEqual(expect.objectContaining({ name: 'record sale', traceId, parentSpanId: '8'.repeat(16) }));
  await collector.close();
});
