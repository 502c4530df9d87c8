import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  call,
  CARTWIRE_BIN,
  cleanEnv,
  eventually,
  execute,
  freePort,
  program,
  receive,
  scratchDir,
  type Receiver,
} from './rig/index.js';

const scratch = scratchDir();
const dir = join(scratch.path, 'data é');
let env: NodeJS.ProcessEnv;
let receiver: Receiver;
let up: ChildProcess;
let output = '';
let isHanging = false;

const pidIn = (file: string) => Number.parseInt(readFileSync(join(dir, file), 'utf8'));
const token = () => readFileSync(join(dir, 'admin-token'), 'utf8').trim();
const api = (method: string, path: string, body?: object) =>
  call(method, `http://127.0.0.1:${env.CARTWIRE_API_PORT}${path}`, body, token());
const cli = (args: string[], more = {}) =>
  execute(process.execPath, [CARTWIRE_BIN, ...args], { env: { ...env, ...more } });

const parts = () =>
  readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((file) => /(^|\/)pid$|^[^/]+\.pid$/.test(file) && file !== 'up.pid')
    .map(pidIn);

async function running(pids: number[]): Promise<string[]> {
  const { stdout } = await execute(await program('ps', { debian: ['procps'] }), [
    '-o',
    'stat=,command=',
    '-p',
    pids.join(),
  ]);
  return stdout.split('\n').filter((line) => line.trim() && !line.trim().startsWith('Z'));
}

async function start(): Promise<void> {
  output = '';
  up = spawn(process.execPath, [CARTWIRE_BIN, 'up'], { env });
  for (const stream of [up.stdout!, up.stderr!]) stream.on('data', (text) => (output += text));
  await eventually(() => expect(output).toContain('Cartwire is ready'), { timeoutMs: 90_000 });
}

const requestsFor = (id: string) => receiver.requests.filter(({ headers }) => headers['webhook-id'] === id);

/** Gives the event's id. */
async function expectDelivery(): Promise<string> {
  const url = `http://127.0.0.1:${env.CARTWIRE_INGEST_PORT}/ingest/events`;
  const { status, body } = await call('POST', url, { type: 'order.placed', data: {} }, token());
  expect(status).toBe(202);
  await eventually(() => expect(requestsFor(body.id)).not.toEqual([]));
  return body.id;
}

beforeAll(async () => {
  // As private as /root, which the user that Postgres runs as cannot enter.
  chmodSync(scratch.path, 0o700);
  receiver = await receive(() => (isHanging ? undefined : 200));
  env = {
    ...cleanEnv(),
    CARTWIRE_DATA_DIR: dir,
    CARTWIRE_API_PORT: String(await freePort()),
    CARTWIRE_INGEST_PORT: String(await freePort()),
    CARTWIRE_LOCAL_KAFKA_PORT: String(await freePort()),
  };
  await start();
  expect((await api('POST', '/v1/endpoints', { url: receiver.url })).status).toBe(201);
});

beforeEach(async () => {
  if (up.exitCode !== null) await start();
});

afterAll(async () => {
  if (up.kill()) await once(up, 'exit');
  await receiver.close();
  scratch.remove();
});

test('delivers to loopback with a token of its own making, which it keeps private', async () => {
  await expectDelivery();
  expect(statSync(join(dir, 'admin-token')).mode & 0o077).toBe(0);
  expect(output).not.toContain(token());
});

test('refuses a data folder that is in use, and a port that is taken', async () => {
  expect(await cli(['up'])).toMatchObject({ code: 1, stderr: expect.stringContaining(`in use by process ${up.pid}`) });
  expect(await cli(['up'], { CARTWIRE_DATA_DIR: join(scratch.path, 'other') })).toMatchObject({
    code: 1,
    stderr: `Port ${env.CARTWIRE_API_PORT} is taken. Stop what uses it, or set CARTWIRE_API_PORT to another port.\n`,
  });
});

test('names a missing program with the line that installs it', async () => {
  const { code, stderr } = await cli(['up'], {
    PATH: scratch.path,
    XDG_CACHE_HOME: scratch.path,
    CARTWIRE_DATA_DIR: join(scratch.path, 'bare'),
    CARTWIRE_DATABASE_URL: process.env.CARTWIRE_TEST_DATABASE_URL,
    CARTWIRE_API_PORT: '0',
    CARTWIRE_INGEST_PORT: '0',
    CARTWIRE_LOCAL_KAFKA_PORT: '0',
  });
  expect(code).toBe(1);
  expect(stderr).toMatch(/(Maven|Java 17 or later) is missing\. Install it with:\n {2}(sudo apt-get|brew) install /);
});

test('starts a crashed service again', async () => {
  const file = readdirSync(dir).find((name) => name.includes('api'))!;
  process.kill(pidIn(file), 'SIGKILL');
  await eventually(() => expect(output).toContain('ended unexpectedly'));
  await eventually(async () => expect((await api('GET', '/v1/endpoints')).status).toBe(200));
});

test('takes its processes with it when it is killed, and comes back with its data and the work in flight', async () => {
  const pids = parts();
  expect((await running(pids)).length).toBeGreaterThanOrEqual(3);
  isHanging = true;
  const inFlight = await expectDelivery();
  up.kill('SIGKILL');
  process.kill(pidIn('postgres/pid'), 'SIGKILL');
  await eventually(async () => expect(await running(pids)).toEqual([]));
  const unanswered = requestsFor(inFlight).length;
  isHanging = false;

  await start();
  expect((await api('GET', '/v1/endpoints')).body.data).toHaveLength(1);
  await eventually(() => expect(requestsFor(inFlight).length).toBeGreaterThan(unanswered));
  await expectDelivery();
});

test('serve has no default secret, and knows its services', async () => {
  const bare = await cli(['serve', 'api']);
  expect(bare.code).toBe(1);
  for (const name of ['ADMIN_TOKEN', 'ENCRYPTION_KEY']) expect(bare.stderr).toContain(`CARTWIRE_${name}: must be set`);
  expect(await cli(['serve', 'billing'])).toMatchObject({ code: 1, stderr: expect.stringContaining('"billing"') });
});

// Last, so that the stack need not be started again.
test('stops everything on SIGTERM', async () => {
  const pids = parts();
  up.kill('SIGTERM');
  expect(await once(up, 'exit')).toEqual([0, null]);
  expect(await running(pids)).toEqual([]);
});
