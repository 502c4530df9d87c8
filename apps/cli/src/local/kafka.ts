import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { kafkaRuntime } from './kafka-jars.js';
import { freePort, LOOPBACK } from './ports.js';
import { run } from './run.js';
import { endLeftoverServer, Server } from './server.js';

const JVM_FLAGS = [
  ...['-Xms256m', '-Xmx512m', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'],
  // ZGC collects while the broker goes on. The serial collector stops it, and every event, for 15 ms or more.
  '-XX:+UseZGC',
];

const LOG_FLAGS = Object.entries({
  defaultLogLevel: 'warn',
  'log.kafka.server.KafkaRaftServer': 'info',
  showDateTime: true,
  dateTimeFormat: "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
}).map(([name, value]) => `-Dorg.slf4j.simpleLogger.${name}=${value}`);

type Properties = Record<string, string | number | boolean>;

export interface KafkaOptions {
  dir: string;
  /** How many brokers. Each is a controller too. */
  brokers?: number;
  /** The first broker's port. By default a free one. */
  port?: number;
  /** Broker settings over the defaults. A function is given the node's defaults. */
  properties?: Properties | ((defaults: Properties) => Properties);
  /** Further arguments of `kafka-storage format`, such as `--add-scram`. */
  formatArgs?: string[];
  /** Further flags of the JVM, such as system properties. */
  jvmFlags?: string[];
}

export interface LocalKafka {
  brokers: string[];
  nodes: Server[];
  stop(): Promise<void>;
}

interface Node {
  id: number;
  dir: string;
  address: string;
  controller: string;
}

const nodeDir = (dir: string, id: number) => resolve(dir, `node-${id}`);

export const endLeftoverKafka = (dir: string, id = 1): Promise<void> => endLeftoverServer(nodeDir(dir, id), 'SIGTERM');

const propertiesOf = (node: Node, all: Node[]): Properties => ({
  'process.roles': 'broker,controller',
  'node.id': node.id,
  'controller.quorum.voters': all.map(({ id, controller }) => `${id}@${controller}`).join(),
  'controller.listener.names': 'CONTROLLER',
  listeners: `PLAINTEXT://${node.address},CONTROLLER://${node.controller}`,
  'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT',
  'log.dirs': join(node.dir, 'data'),
  'auto.create.topics.enable': false,
  'offsets.topic.num.partitions': all.length,
  'offsets.topic.replication.factor': Math.min(3, all.length),
  'transaction.state.log.num.partitions': 1,
  'transaction.state.log.replication.factor': Math.min(3, all.length),
  'transaction.state.log.min.isr': 1,
  'group.initial.rebalance.delay.ms': 0,
  'group.min.session.timeout.ms': 1000,
  'broker.heartbeat.interval.ms': 500,
  // After a kill -9, a broker waits this long for its former self to expire.
  ...(all.length === 1 && { 'broker.session.timeout.ms': 4000 }),
  'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024,
  'num.network.threads': 2,
  'num.io.threads': 4,
});

/** Starts Apache Kafka in KRaft mode on loopback. Data already in `dir` is kept. */
export async function startKafka(options: KafkaOptions): Promise<LocalKafka> {
  const { dir, brokers = 1, port, properties = {}, formatArgs = [], jvmFlags = [] } = options;
  const { java, jars } = await kafkaRuntime();
  const jvm = [...JVM_FLAGS, ...LOG_FLAGS, ...jvmFlags, '-cp', join(jars, '*')];
  // Hex, because an id that begins with "-" would be read as an option.
  const clusterId = `${randomBytes(11).toString('hex').slice(1)}A`;
  const all: Node[] = [];
  for (let id = 1; id <= brokers; id++) {
    const address = `${LOOPBACK}:${(id === 1 && port) || (await freePort())}`;
    all.push({ id, dir: nodeDir(dir, id), address, controller: `${LOOPBACK}:${await freePort()}` });
  }

  const prepare = async (node: Node) => {
    await endLeftoverKafka(dir, node.id);
    mkdirSync(node.dir, { recursive: true });
    const defaults = propertiesOf(node, all);
    const settings = { ...defaults, ...(typeof properties === 'function' ? properties(defaults) : properties) };
    const file = join(node.dir, 'server.properties');
    const lines = Object.entries(settings).map(([name, value]) => `${name}=${escaped(String(value))}\n`);
    writeFileSync(file, lines.join(''));
    if (!existsSync(join(node.dir, 'data/meta.properties'))) {
      rmSync(join(node.dir, 'data'), { recursive: true, force: true });
      await run(java, [...jvm, 'kafka.tools.StorageTool', 'format', '-t', clusterId, '-c', file, ...formatArgs]);
    }
    return new Server({
      name: 'Kafka',
      dir: node.dir,
      command: java,
      args: [...jvm, 'kafka.Kafka', file],
      stopSignal: 'TERM',
      readyLine: /Kafka Server started/,
    });
  };

  const nodes = await Promise.all(all.map(prepare));
  // The last brokers of a cluster have no quorum left to hand over to, and would wait for one.
  const stop = async () => void (await Promise.all(nodes.map((node) => (brokers > 1 ? node.kill() : node.stop()))));
  await Promise.all(nodes.map((node) => node.start())).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { brokers: all.map(({ address }) => address), nodes, stop };
}

/** A properties file is Latin-1, and a path may not be. */
const escaped = (value: string) =>
  value.replace(/[^ -[\]-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
