import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { parse } from 'yaml';
import { TOPICS } from '#contracts';
import { eventually, scratchDir } from '../rig/index.js';
import { assignAddresses } from './rig/addresses.js';
import { certificate } from './rig/certificates.js';
import { endDaemons } from './rig/daemon.js';
import { expectDelivery } from './rig/delivery.js';
import { completeContainer, runContainer, sharedImage, type Image } from './rig/image.js';
import { Cluster, type Resource } from './rig/kubernetes.js';
import { startSecuredServers, type SecuredServers } from './rig/secured-servers.js';

const CHART = 'deploy/helm/cartwire';
const SERVICES = ['api', 'audit', 'delivery', 'fanout', 'ingest'];
const TOKEN = 'a-token-for-the-helm-check';

const scratch = scratchDir();
const hosts = join(scratch.path, 'hosts');
const addresses = assignAddresses(
  SERVICES.map((name) => `cartwire-${name}`),
  hosts,
);
const values = ['-f', 'deploy/values-example.yaml', '-f', join(scratch.path, 'values.json')];
let cluster: Cluster;
let servers: SecuredServers;
let image: Image;

const names = (resources: Resource[]) => resources.map(({ metadata }) => metadata.name);

/** What Strimzi's operators would do with the release's resources. */
async function applyStrimziResources(): Promise<void> {
  const [user] = await cluster.list('kafkausers');
  const grants = user.spec.authorization.acls.flatMap(({ resource, operations }: Resource) =>
    operations.map((operation: string) => ({ ...resource, prefixed: resource.patternType === 'prefix', operation })),
  );
  await servers.allow(user.metadata.name, grants);
  const topics = (await cluster.list('kafkatopics')).map(({ spec }) => ({
    topic: spec.topicName,
    numPartitions: spec.partitions,
    replicationFactor: spec.replicas,
    configEntries: Object.entries<string>(spec.config).map(([name, value]) => ({ name, value })),
  }));
  expect(topics.map(({ topic }) => topic).sort()).toEqual(TOPICS.map((topic) => `cartwire.${topic}`).sort());
  const admin = new kafkajs.Kafka({ brokers: [servers.adminBroker] }).admin();
  await admin.connect();
  await admin.createTopics({ topics, waitForLeaders: false }).finally(() => admin.disconnect());
}

/** Runs `helm`, and meanwhile plays the kubelet and the Job controller for its migration hook. */
async function withMigrationHook(job: string, ...args: string[]): Promise<void> {
  const helm = cluster.helm(...args, '--timeout', '3m');
  const get = async () => JSON.parse(await cluster.kubectl(['get', 'job', job, '-o', 'json']));
  const { spec } = await eventually(get, { everyMs: 300 });
  await completeContainer(image, await cluster.containerOf(spec.template.spec));
  const now = new Date().toISOString().replace(/\.\d+/, '');
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
  const status = { startTime: now, completionTime: now, succeeded: 1, conditions };
  await cluster.kubectl([
    'patch',
    'job',
    job,
    '--subresource=status',
    '--type=merge',
    '-p',
    JSON.stringify({ status }),
  ]);
  expect(await helm).toMatchObject({ code: 0 });
}

beforeAll(async () => {
  image = await sharedImage();
  [cluster, servers] = await Promise.all([Cluster.start(scratch.path), startSecuredServers(scratch.path)]);
  const user = await certificate(scratch.path, 'cartwire-kafka', servers.ca);
  const secrets = {
    cartwire: {
      'admin-token': TOKEN,
      'encryption-key': 'a-key-for-the-helm-check',
      'database-url': `${servers.databaseUrl}?sslmode=no-verify`,
    },
    'shop-kafka-cluster-ca-cert': { 'ca.crt': servers.ca.cert },
    'cartwire-kafka': { 'user.crt': user.cert, 'user.key': user.key },
    'cartwire-db-app': { uri: servers.databaseUrl },
    'cartwire-db-ca': { 'ca.crt': servers.ca.cert },
  };
  for (const [name, stringData] of Object.entries(secrets))
    await cluster.create({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });
  const overrides = {
    kafka: { brokers: [servers.tlsBroker], partitions: 2, replication: 1 },
    env: { CARTWIRE_ALLOWED_NETWORKS: '127.0.0.1/32', OTEL_EXPORTER_OTLP_ENDPOINT: '' },
    services: Object.fromEntries(
      SERVICES.map((name) => [name, { env: { CARTWIRE_HOST: addresses[`cartwire-${name}`] } }]),
    ),
  };
  writeFileSync(values[3]!, JSON.stringify(overrides));
});

afterAll(async () => {
  await Promise.all([endDaemons(), servers?.stop()]);
  scratch.remove();
});

test('the chart lints, has the version of the package, and names a bad value', async () => {
  expect(await cluster.helm('lint', '--strict', CHART, '-f', 'deploy/values-example.yaml')).toMatchObject({ code: 0 });
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(parse(readFileSync(`${CHART}/Chart.yaml`, 'utf8')).appVersion).toBe(version);
  for (const [value, complaint] of [
    ['services.delivery.replica=3', 'replica'],
    ['kafka.sasl.mechanism=plain', 'kafka.sasl.username'],
    ['ingress.enabled=true', 'ingress.host'],
  ] as const)
    expect(await cluster.helm('template', CHART, '--set', value)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(complaint),
    });
});

test('the example installs, and the restricted namespace admits every pod of it', async () => {
  expect(await cluster.helm('install', 'cartwire', CHART, ...values)).toMatchObject({ code: 0, stderr: '' });
  expect(names(await cluster.list('deployments'))).toEqual(SERVICES.map((name) => `cartwire-${name}`));
  const admit = (spec: object) =>
    cluster.create({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'trial' }, spec }, '--dry-run=server');
  for (const { spec } of await cluster.list('deployments,jobs')) await admit(spec.template.spec);
  await expect(admit({ containers: [{ name: 'lax', image: 'cartwire' }] })).rejects.toThrow('violates PodSecurity');
});

test('behind the Ingress, callers are told apart by the address that it forwards', async () => {
  for (const { spec } of await cluster.list('deployments'))
    expect(spec.template.spec.containers[0].env).toContainEqual({ name: 'CARTWIRE_TRUSTED_PROXIES', value: 'private' });
});

test('autoscalers own the replicas, and none follows a retry tier', async () => {
  const scalers = await cluster.list('scaledobjects');
  const topics = scalers.flatMap(({ spec }) => spec.triggers.flatMap(({ metadata }: Resource) => metadata.topic ?? []));
  expect(topics).toEqual(expect.arrayContaining(['cartwire.inbox', 'cartwire.events.order', 'cartwire.deliveries']));
  expect(topics.join()).not.toContain('retry');
  expect(names(await cluster.list('hpa'))).toEqual(['cartwire-api']);
  await cluster.kubectl(['scale', 'deployment/cartwire-delivery', '--replicas=5']);
});

test('the services deliver with the command and environment that the chart gives them', async () => {
  await applyStrimziResources();
  const [job] = await cluster.list('jobs');
  await completeContainer(image, await cluster.containerOf(job.spec.template.spec));
  for (const { metadata, spec } of await cluster.list('deployments')) {
    const { output } = await runContainer(image, await cluster.containerOf(spec.template.spec));
    const { ports, readinessProbe, livenessProbe } = spec.template.spec.containers[0];
    for (const { httpGet } of [livenessProbe, readinessProbe]) {
      const url = `http://${addresses[metadata.name]}:${ports[0].containerPort}${httpGet.path}`;
      await eventually(async () =>
        expect([(await fetch(url).catch(() => undefined))?.status, output()]).toContain(200),
      );
    }
  }
  await expectDelivery(
    `http://${addresses['cartwire-api']}:8080`,
    `http://${addresses['cartwire-ingest']}:8081`,
    TOKEN,
  );
});

test('helm test passes', async () => {
  const helm = cluster.helm('test', 'cartwire', '--timeout', '2m');
  const pod = await eventually(async () =>
    JSON.parse(await cluster.kubectl(['get', 'pod/cartwire-test', '-o', 'json'])),
  );
  await completeContainer(image, { ...(await cluster.containerOf(pod.spec)), mounts: { '/etc/hosts': hosts } });
  await cluster.kubectl([
    'patch',
    'pod/cartwire-test',
    '--subresource=status',
    '-p',
    '{"status":{"phase":"Succeeded"}}',
  ]);
  expect(await helm).toMatchObject({ code: 0 });
});

test('an upgrade migrates first, and leaves the replicas to the autoscaler', async () => {
  await withMigrationHook('cartwire-migrate', 'upgrade', 'cartwire', CHART, ...values, '--set', 'image.tag=next');
  const delivery = (await cluster.list('deployments')).find(({ metadata }) => metadata.name === 'cartwire-delivery');
  expect(delivery.spec).toMatchObject({
    replicas: 5,
    template: { spec: { containers: [{ image: 'registry.example.com/cartwire:next' }] } },
  });
});

test('with default values it needs no operator, and migrates before it installs', async () => {
  const kafka = ['--set', `kafka.brokers={${servers.adminBroker}},kafka.topicPrefix=plain,kafka.partitions=2`];
  await withMigrationHook('plain-cartwire-migrate', 'install', 'plain', CHART, ...kafka);
  expect(names(await cluster.list('deployments'))).toContain('plain-cartwire-api');
});

test('uninstalling keeps the topics', async () => {
  expect(await cluster.helm('uninstall', 'cartwire')).toMatchObject({ code: 0 });
  expect(await cluster.list('kafkatopics')).toHaveLength(TOPICS.length);
});
