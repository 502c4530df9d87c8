import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { parse } from 'yaml';
import { eventually, scratchDir, startKafka, startPostgres } from '../rig/index.js';
import { assignAddresses } from './rig/addresses.js';
import { endDaemons } from './rig/daemon.js';
import { expectDelivery } from './rig/delivery.js';
import { completeContainer, runContainer, sharedImage, type Image } from './rig/image.js';
import { succeed, tool } from './rig/tools.js';

const SERVICES = ['ingest', 'fanout', 'delivery', 'audit', 'api'];
const FILES = 'deploy/helm/cartwire/files';
const TOKEN = 'a-token-for-the-compose-check';

const scratch = scratchDir();
const hosts = join(scratch.path, 'hosts');
const addresses = assignAddresses(
  [...SERVICES, 'migrate', 'kafka', 'postgres', 'jaeger', 'prometheus', 'mailpit'],
  hosts,
);
const servers: { stop(): Promise<void> }[] = [];
let services: ReturnType<typeof JSON.parse>;
let image: Image;

const containerOf = (name: string) => ({
  command: [...image.entrypoint, ...services[name].command],
  env: { ...services[name].environment, CARTWIRE_HOST: addresses[name] },
  mounts: { '/etc/hosts': hosts },
});

const deliver = () => expectDelivery(`http://${addresses.api}:8080`, `http://${addresses.ingest}:8081`, TOKEN);

/** The broker's settings as its image derives them from the variables, on an address of its own. */
function brokerProperties(): Record<string, string> {
  const { KAFKA_LOG_DIRS, ...variables } = services.kafka.environment;
  expect(services.kafka.volumes).toMatchObject([{ target: KAFKA_LOG_DIRS }]);
  return Object.fromEntries(
    Object.entries<string>(variables).map(([name, value]) => [
      name.slice('KAFKA_'.length).toLowerCase().replaceAll('_', '.'),
      value.replace(/localhost|(?<=\/\/)(?=:)/g, addresses.kafka!),
    ]),
  );
}

beforeAll(async () => {
  image = await sharedImage();
  const settings = { listen_addresses: addresses.postgres! };
  const postgres = await startPostgres({ dir: join(scratch.path, 'postgres'), port: 5432, settings });
  servers.push(postgres);
  const client = new pg.Client(postgres.url.replace('127.0.0.1', addresses.postgres!));
  await client.connect();
  await client.query('CREATE DATABASE cartwire').finally(() => client.end());
  const env = {
    POSTGRES_PASSWORD: new URL(postgres.url).password,
    CARTWIRE_ADMIN_TOKEN: TOKEN,
    CARTWIRE_ENCRYPTION_KEY: 'a-key-for-the-compose-check',
    CARTWIRE_ALLOWED_NETWORKS: '127.0.0.1/32',
  };
  ({ services } = JSON.parse(await succeed(await tool('docker-compose'), ['config', '--format', 'json'], { env })));
  servers.push(await startKafka({ dir: join(scratch.path, 'kafka'), properties: brokerProperties() }));

  await completeContainer(image, containerOf('migrate'));
  const containers = await Promise.all(SERVICES.map((name) => runContainer(image, containerOf(name))));
  for (const [at, name] of SERVICES.entries()) {
    const url = `http://${addresses[name]}:${services[name].healthcheck.test.at(-1)}/readyz`;
    const status = async () => (await fetch(url).catch(() => undefined))?.status;
    await eventually(async () => expect([await status(), containers[at]!.output()]).toContain(200), {
      timeoutMs: 120_000,
      everyMs: 250,
    });
  }
});

afterAll(async () => {
  await Promise.all([endDaemons(), ...servers.map((server) => server.stop())]);
  scratch.remove();
});

test("the image's services pass their health checks, deliver, and serve the dashboard", async () => {
  for (const name of SERVICES) {
    const words: string[] = services[name].healthcheck.test.slice(1);
    const command = words.map((word) => word.replace('127.0.0.1', addresses[name]!));
    await completeContainer(image, { command });
  }
  await deliver();
  expect(await (await fetch(`http://${addresses.api}:8080/`)).text()).toContain('<script');
});

test('no service is given a public URL that only this machine can reach', () => {
  for (const name of SERVICES) expect(services[name].environment.CARTWIRE_PUBLIC_URL).toBe('');
});

test('Prometheus scrapes every service, and has each series that an alert or a panel asks for', async () => {
  // The histogram of latency has no series before a first delivery.
  await deliver();
  const prometheus = await tool('prometheus');
  const binds = services.prometheus.volumes.filter(({ type }: { type: string }) => type === 'bind');
  const address = `${addresses.prometheus}:9090`;
  await runContainer(image, {
    command: [
      prometheus,
      '--config.file=/etc/prometheus/prometheus.yml',
      '--storage.tsdb.path=/tmp',
      `--web.listen-address=${address}`,
    ],
    mounts: {
      [prometheus]: prometheus,
      '/etc/hosts': hosts,
      ...Object.fromEntries(binds.map(({ source, target }: Record<string, string>) => [target, source])),
    },
  });
  const ask = async (path: string) => {
    const { status, data, error } = JSON.parse(await (await fetch(`http://${address}/api/v1/${path}`)).text());
    expect({ status, error }).toEqual({ status: 'success' });
    return data;
  };
  const query = async (expression: string) => (await ask(`query?query=${encodeURIComponent(expression)}`)).result;
  await eventually(async () => expect(await query('count by (service) (up == 1)')).toHaveLength(SERVICES.length), {
    timeoutMs: 90_000,
    everyMs: 250,
  });

  const rules: { expr: string }[] = parse(readFileSync(`${FILES}/alerts.yaml`, 'utf8')).groups[0].rules;
  expect((await ask('rules')).groups[0].rules).toHaveLength(rules.length);
  const panels: { targets: { expr: string }[] }[] = JSON.parse(readFileSync(`${FILES}/dashboard.json`, 'utf8')).panels;
  for (const { expr } of [...rules, ...panels.flatMap(({ targets }) => targets)]) {
    const expression = expr.replaceAll('$namespace', '.*').replaceAll('$__rate_interval', '1m');
    await query(expression);
    for (const selector of expression.match(/cartwire_\w+\{.*?\}/g)!)
      await eventually(async () => expect([selector, await query(selector)]).not.toEqual([selector, []]));
  }
});
