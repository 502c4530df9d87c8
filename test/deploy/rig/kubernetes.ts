import { randomUUID } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, execute, freePort, type Executed } from '../../rig/index.js';
import { certificate } from './certificates.js';
import { daemon } from './daemon.js';
import type { Container } from './image.js';
import { succeed, tool } from './tools.js';

export type Resource = ReturnType<typeof JSON.parse>;

const OPERATORS = {
  'keda.sh/v1alpha1': ['ScaledObject', 'TriggerAuthentication'],
  'kafka.strimzi.io/v1': ['KafkaTopic', 'KafkaUser'],
  'monitoring.coreos.com/v1': ['ServiceMonitor', 'PrometheusRule'],
};

/** Definitions that only make the operators' kinds known. `CARTWIRE_TEST_CRDS` names a folder with the real ones. */
const bareDefinitions = Object.entries(OPERATORS).flatMap(([apiVersion, kinds]) =>
  kinds.map((kind) => {
    const [group, name] = apiVersion.split('/');
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const versions = [{ name, served: true, storage: true, schema }];
    return {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.${group}` },
      spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
    };
  }),
);

/** A real API server on loopback, with one namespace at the `restricted` level. It has no node, so no pod runs. */
export class Cluster {
  private constructor(private readonly dir: string) {}

  static async start(dir: string): Promise<Cluster> {
    const [client, peer, port] = [await freePort(), await freePort(), await freePort()];
    const etcd = `http://127.0.0.1:${client}`;
    daemon(await tool('etcd'), [
      ...[`--data-dir=${dir}/etcd`, `--listen-peer-urls=http://127.0.0.1:${peer}`],
      ...[`--listen-client-urls=${etcd}`, `--advertise-client-urls=${etcd}`],
    ]);
    const { certFile, keyFile } = await certificate(dir, 'kubernetes');
    const token = randomUUID();
    writeFileSync(join(dir, 'tokens'), `${token},admin,admin,system:masters\n`);
    daemon(await tool('kube-apiserver'), [
      ...[`--etcd-servers=${etcd}`, `--secure-port=${port}`, `--token-auth-file=${dir}/tokens`],
      ...['--bind-address=127.0.0.1', '--advertise-address=127.0.0.1', '--endpoint-reconciler-type=none'],
      ...[`--tls-cert-file=${certFile}`, `--tls-private-key-file=${keyFile}`, '--authorization-mode=RBAC'],
      ...[`--service-account-key-file=${keyFile}`, `--service-account-signing-key-file=${keyFile}`],
      ...['--service-account-issuer=local', '--service-cluster-ip-range=10.96.0.0/16'],
    ]);
    const config = {
      clusters: [{ name: 'local', cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': certFile } }],
      users: [{ name: 'admin', user: { token } }],
      contexts: [{ name: 'local', context: { cluster: 'local', user: 'admin', namespace: 'shop' } }],
      'current-context': 'local',
    };
    writeFileSync(join(dir, 'kubeconfig'), JSON.stringify(config), { mode: 0o600 });

    const cluster = new Cluster(dir);
    await eventually(() => cluster.kubectl(['get', '--raw', '/readyz']), { timeoutMs: 120_000, everyMs: 500 });
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await cluster.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels } });
    await cluster.kubectl(['create', 'serviceaccount', 'default']);
    const { CARTWIRE_TEST_CRDS: definitions } = process.env;
    if (definitions) await cluster.kubectl(['create', '-f', definitions]);
    else await cluster.create({ apiVersion: 'v1', kind: 'List', items: bareDefinitions });
    await cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
    return cluster;
  }

  private get env(): NodeJS.ProcessEnv {
    return { HOME: this.dir, KUBECONFIG: join(this.dir, 'kubeconfig') };
  }

  async kubectl(args: string[], input?: string): Promise<string> {
    return succeed(await tool('kubectl'), args, { env: this.env, input });
  }

  async helm(...args: string[]): Promise<Executed> {
    return execute(await tool('helm'), args, { env: this.env });
  }

  create(resource: object, ...flags: string[]): Promise<string> {
    return this.kubectl(['create', '-f', '-', ...flags], JSON.stringify(resource));
  }

  async list(kinds: string): Promise<Resource[]> {
    return JSON.parse(await this.kubectl(['get', kinds, '-o', 'json'])).items;
  }

  /** What a kubelet would run for a pod: its command, with its variables and files taken from the Secrets. */
  async containerOf({ containers: [container], volumes = [] }: Resource): Promise<Required<Container>> {
    const secrets = await this.list('secrets');
    const read = ({ name, key, optional }: Resource) => {
      const value = secrets.find(({ metadata }) => metadata.name === name)?.data[key];
      if (value === undefined && !optional) throw new Error(`The Secret ${name} has no ${key}`);
      return value && Buffer.from(value, 'base64').toString();
    };
    const env: Record<string, string> = {};
    for (const { name, value = '', valueFrom } of container.env ?? []) {
      const resolved = valueFrom
        ? read(valueFrom.secretKeyRef)
        : value.replace(/\$\((\w+)\)/g, (whole: string, other: string) => env[other] ?? whole);
      if (resolved !== undefined) env[name] = resolved;
    }
    const mounts: Record<string, string> = {};
    for (const { name, mountPath } of container.volumeMounts ?? []) {
      const { projected } = volumes.find((volume: Resource) => volume.name === name);
      if (!projected) continue;
      const folder = (mounts[mountPath] = mkdtempSync(join(this.dir, 'volume-')));
      for (const { secret } of projected.sources)
        for (const { key, path } of secret.items) writeFileSync(join(folder, path), read({ name: secret.name, key }));
    }
    return { command: [...container.command, ...(container.args ?? [])], env, mounts };
  }
}
