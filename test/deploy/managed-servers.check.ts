import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { RETRY_TIERS, TOPICS } from '#contracts';
import { Producer, STAGES } from '#kafka';
import { readConfig, within } from '#runtime';
import { StageDelay } from '../../libs/kafka/src/pacing/stage-delay.js';
import { CLIENT, startIdentityProvider, type IdentityProvider } from '../flows/identity-provider.js';
import {
  eventually,
  install,
  kcat,
  receive,
  scratchDir,
  type Answer,
  type Installation,
  type Receiver,
} from '../rig/index.js';
import { certificate } from './rig/certificates.js';
import { expectDelivery } from './rig/delivery.js';
import { passwordOf, startSecuredServers, type Grant, type SecuredServers } from './rig/secured-servers.js';

const SERVICES = ['ingest', 'fanout', 'delivery', 'audit', 'api'];

const scratch = scratchDir();
let servers: SecuredServers;
let provider: IdentityProvider;
let databaseUrl: string;
let cw: Installation;
const receivers: Receiver[] = [];

/** A receiver that is closed after its test. One that a failed test left open would keep jest from ending. */
async function receiver(answer?: Answer): Promise<Receiver> {
  const opened = await receive(answer);
  receivers.push(opened);
  return opened;
}

const sasl = (user: string, mechanism = 'scram-sha-512') => ({
  CARTWIRE_KAFKA_BROKERS: servers.saslBroker,
  CARTWIRE_KAFKA_CA_FILE: servers.ca.certFile,
  CARTWIRE_KAFKA_SASL_MECHANISM: mechanism,
  CARTWIRE_KAFKA_USERNAME: user,
  CARTWIRE_KAFKA_PASSWORD: passwordOf(user),
});

async function clientCertificate(user: string) {
  const { certFile, keyFile } = await certificate(scratch.path, user, servers.ca);
  return {
    CARTWIRE_KAFKA_BROKERS: servers.tlsBroker,
    CARTWIRE_KAFKA_CA_FILE: servers.ca.certFile,
    CARTWIRE_KAFKA_CERT_FILE: certFile,
    CARTWIRE_KAFKA_KEY_FILE: keyFile,
  };
}

const grants = (type: Grant['type'], operations: string[], names: string[]): Grant[] =>
  names.flatMap((name) =>
    operations.map((operation) => ({
      type,
      operation,
      name: cw.topic(name.replace('*', '')),
      prefixed: name.endsWith('*'),
    })),
  );

const grantAll = () =>
  servers.allow('cartwire', [
    ...grants('topic', ['Read', 'Write', 'Create', 'DescribeConfigs'], ['*']),
    ...grants('group', ['Read'], ['*']),
  ]);

async function grantAsDocumented(): Promise<void> {
  const rows = readFileSync('docs/managed-servers.md', 'utf8').matchAll(
    /^\| (\w+) +\| (topic|group) +\|(.+)\|(.+)\|$/gm,
  );
  for (const [, user, type, operations, names] of rows)
    await servers.allow(user!, grants(type as 'topic', operations!.match(/\w+/g)!, names!.match(/[\w.*-]+/g)!));
}

beforeAll(async () => {
  provider = await startIdentityProvider({ tokenSeconds: 12 });
  servers = await startSecuredServers(scratch.path, [...SERVICES, 'migrate', 'shop', 'cartwire'], provider.issuer);
  const url = new URL(`${servers.databaseUrl}?sslmode=verify-full&sslrootcert=${servers.ca.certFile}`);
  const client = new pg.Client(url.href);
  await client.connect();
  await client.query(`CREATE ROLE plain LOGIN CREATEDB PASSWORD '${url.password}'`).finally(() => client.end());
  databaseUrl = Object.assign(url, { username: 'plain' }).href;
});

beforeEach(async () => {
  const env = { CARTWIRE_KAFKA_PARTITIONS: '1' };
  cw = await install({ brokers: [servers.adminBroker], databaseUrl, env, migrate: false });
});

afterEach(() => Promise.all([cw?.stop(), ...receivers.splice(0).map(({ close }) => close())]));

afterAll(async () => {
  await Promise.all([servers?.stop(), provider?.close()]);
  scratch.remove();
});

// The tests of ACLs deliver with scram-sha-512.
test.each(['client certificate', 'plain', 'scram-sha-256'])('delivers with %s', async (way) => {
  const env = way === 'client certificate' ? await clientCertificate('cartwire') : sasl('cartwire', way);
  await grantAll();
  expect(await cw.cli(['migrate'], { env })).toMatchObject({ code: 0 });
  await cw.serve(SERVICES, env);
  await expectDelivery(cw.apiUrl, cw.ingestUrl, cw.token);
});

test('delivers with oauthbearer, also after its first token has ended', async () => {
  const env = {
    ...sasl(CLIENT.id, 'oauthbearer'),
    CARTWIRE_KAFKA_PASSWORD: CLIENT.secret,
    CARTWIRE_KAFKA_OAUTH_TOKEN_URL: `${provider.issuer}/token`,
  };
  await grantAll();
  const refused = await cw.cli(['migrate'], { env: { ...env, CARTWIRE_KAFKA_PASSWORD: 'wrong' } });
  expect(refused.stdout + refused.stderr).toContain('CARTWIRE_KAFKA_OAUTH_TOKEN_URL gave no token');
  expect(await cw.cli(['migrate'], { env })).toMatchObject({ code: 0 });
  await cw.serve(SERVICES, env);
  await expectDelivery(cw.apiUrl, cw.ingestUrl, cw.token);
  const issued = provider.issued();
  await sleep(13_000);
  await expectDelivery(cw.apiUrl, cw.ingestUrl, cw.token);
  expect(provider.issued()).toBeGreaterThan(issued);
});

test('each service does its work with the ACLs that the docs list for it', async () => {
  await grantAsDocumented();
  expect(await cw.cli(['migrate'], { env: sasl('migrate') })).toMatchObject({ code: 0 });
  expect(await cw.cli(['migrate'], { env: sasl('migrate') })).toMatchObject({ code: 0 });
  const processes = await Promise.all(SERVICES.map((name) => cw.serve([name], sasl(name))));
  const [failing, gone] = [await receiver(() => 500), await receiver(() => 410)];
  const { body: endpoint } = await cw.api('POST', '/v1/endpoints', {
    url: failing.url,
    retry_schedule_seconds: [5],
    event_types: ['order.placed'],
  });
  await cw.api('POST', '/v1/endpoints', { url: gone.url, event_types: ['order.placed'] });
  const source = { platform: 'magento', store_id: 'default', secret: 'a-secret-of-the-shop', inbox: true };
  const { body: shop } = await cw.api('POST', '/v1/sources', source);
  const ordered = await receiver();
  await cw.api('POST', '/v1/endpoints', { url: ordered.url, ordering: 'entity', event_types: ['order.*'] });

  const login = Object.entries({
    'security.protocol': 'SASL_SSL',
    'ssl.ca.location': servers.ca.certFile,
    'sasl.mechanism': 'PLAIN',
    'sasl.username': 'shop',
    'sasl.password': passwordOf('shop'),
  }).flatMap(([name, value]) => ['-X', `${name}=${value}`]);
  const write = (topic: string, values: (object | string)[]) =>
    kcat.produce([servers.saslBroker], cw.topic(topic), values, { args: login });
  const event = { type: 'order.placed', idempotency_key: 'one', data: {} };
  await write('inbox', [event, 'no JSON']);
  await write('inbox', [{ ...event, data: { other: true } }]);
  await expect(write('deliveries', [event])).rejects.toThrow(/authoriz/i);
  const others = ['product.created', 'customer.created'].map((type) => ({ type, data: {} }));
  // Enough for the inbox to be paced.
  await write('inbox', [...others, ...Array.from({ length: 500 }, () => ({ type: 'stock.counted', data: {} }))]);
  const thin = { event_type: 'order.placed', entity_id: 7, occurred_at: new Date().toISOString() };
  await kcat.produce(cw.brokers, shop.inbox_topic, [thin]);
  for (const topic of ['deliveries', 'attempts']) await kcat.produce(cw.brokers, cw.topic(topic), ['stray']);
  expect(await cw.api('POST', `/v1/endpoints/${endpoint.id}/test`, {})).toMatchObject({ status: 202 });

  await eventually(async () => {
    const statuses = await cw.sql(`SELECT status FROM deliveries WHERE type = 'order.placed'`);
    expect(statuses).toEqual(expect.arrayContaining([{ status: 'failed' }, { status: 'held' }]));
    expect(await cw.sql('SELECT code FROM rejected ORDER BY 1')).toEqual([
      { code: 'conflict' },
      { code: 'invalid_json' },
      { code: 'invalid_record' },
      { code: 'invalid_record' },
    ]);
    expect(await cw.sql(`SELECT FROM events WHERE type = 'cartwire.endpoint.disabled'`)).toHaveLength(1);
    const metrics = await (await fetch(`http://127.0.0.1:${processes[3]!.opsPort}/metrics`)).text();
    expect(metrics).toMatch(/^cartwire_probe_success\{server="kafka".*\} 1$/m);
  });
  // The longer retry tiers share the pattern of the first.
  const longerTiers: string[] = RETRY_TIERS.slice(1).map(({ topic }) => topic);
  const isWritten = async (topic: string) => (await kcat.consume(cw.brokers, cw.topic(topic))).length > 0;
  for (const topic of TOPICS.filter((name) => !longerTiers.includes(name)))
    await eventually(async () => expect([topic, await isWritten(topic)]).toEqual([topic, true]), { everyMs: 250 });
  await eventually(() => expect(ordered.requests.length).toBeGreaterThan(0));
  // Only a sync has the API pace itself and write observations, so that is done here under its principal.
  const config = readConfig({ ...cw.env, ...sasl('api') });
  const [stages, producer] = [new StageDelay(config, STAGES), new Producer(config, { partitionsOf: () => 1 })];
  await stages.read().finally(() => stages.close());
  const written = producer.send('observations', { value: Buffer.from('stray') });
  await within(10_000, written).finally(() => producer.onApplicationShutdown());
  expect(processes.flatMap(({ logs }) => logs).filter((line) => /authoriz/i.test(line))).toEqual([]);
});

test('a write that an ACL refuses fails readiness with its cause, stops no other topic, and passes once it is granted', async () => {
  const writable = TOPICS.filter((topic) => topic !== 'held');
  await servers.allow('cartwire', [
    ...grants('topic', ['Read', 'Create', 'DescribeConfigs'], ['*']),
    ...grants('topic', ['Write'], writable),
    ...grants('group', ['Read'], ['*']),
  ]);
  expect(await cw.cli(['migrate'], { env: sasl('cartwire') })).toMatchObject({ code: 0 });
  await cw.serve(SERVICES, sasl('cartwire'));
  const [plain, ordered] = [await receiver(), await receiver()];
  await cw.api('POST', '/v1/endpoints', { url: plain.url });
  await cw.api('POST', '/v1/endpoints', { url: ordered.url, ordering: 'entity' });
  const readiness = async () => (await fetch(`${cw.apiUrl}/readyz`)).text();
  const publish = () => cw.publish({ type: 'order.placed', data: {} });
  await publish();
  await eventually(async () => expect(await readiness()).toMatch(/\.held \(.*authoriz.*Grant Write/i));
  const { body: second } = await publish();
  await eventually(() => expect(plain.requests.map(({ headers }) => headers['webhook-id'])).toContain(second.id));

  await servers.allow('cartwire', grants('topic', ['Write'], ['held']));
  await eventually(async () => expect([ordered.requests.length, await readiness()]).toEqual([2, '{"status":"ok"}']));
});

test('a refusal names its cause, and no password', async () => {
  const failure = async (env: Record<string, string>) => {
    const { code, stderr } = await cw.cli(['migrate'], { env });
    expect(code).toBe(1);
    for (const secret of ['not-the-password', new URL(databaseUrl).password]) expect(stderr).not.toContain(secret);
    return stderr;
  };
  const untrusted = { CARTWIRE_KAFKA_CA_FILE: '', CARTWIRE_KAFKA_TLS: 'true' };
  expect(await failure({ ...sasl('shop'), CARTWIRE_KAFKA_PASSWORD: 'not-the-password' })).toMatch(
    /authentication failed/i,
  );
  expect(await failure({ ...sasl('shop'), ...untrusted })).toMatch(/KAFKA_BROKERS.*certificate/);
  expect(await failure({ ...sasl('shop'), CARTWIRE_KAFKA_CA_FILE: '/no/such.crt' })).toContain(
    'CARTWIRE_KAFKA_CA_FILE',
  );
  expect(await failure(sasl('shop'))).toMatch(/Kafka refused to make topics.*authoriz/is);
  expect(await failure({ CARTWIRE_DATABASE_URL: servers.databaseUrl })).toMatch(/DATABASE_URL.*no encryption/);
  expect(await failure({ CARTWIRE_DATABASE_URL: `${servers.databaseUrl}?sslmode=verify-full` })).toMatch(
    /DATABASE_URL.*certificate/,
  );
});
