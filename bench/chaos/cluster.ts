import { SERVICES, type ServiceName } from '#runtime';
import { freePort, type Installation, type LocalKafka, type Served } from '../../test/rig/index.js';
import { range } from '../load/endpoints.js';
import { Servers } from './servers.js';

export interface ClusterShape {
  brokers: number;
  copies: number;
  /** Each delivery process is a fanout process too, and there is no other. */
  fanoutBesideDelivery?: boolean;
  /** Further environment of one service's processes. */
  env?: Partial<Record<ServiceName, Record<string, string>>>;
}

/** Servers and services to do harm to: as a rule, each service in processes of its own. */
export class Cluster {
  readonly ingestPorts: number[] = [];
  private readonly copies = new Map<string, { env: Record<string, string>; served: Served }>();

  private constructor(
    readonly cw: Installation,
    readonly servers: Servers,
    private readonly shape: ClusterShape,
  ) {}

  static run<Result>(shape: ClusterShape, work: (cluster: Cluster) => Promise<Result>): Promise<Result> {
    return Servers.run(shape.brokers, async (servers) => {
      const cw = await servers.install({ CARTWIRE_KAFKA_PARTITIONS: '6' });
      try {
        const cluster = new Cluster(cw, servers, shape);
        await cluster.startAll();
        return await work(cluster);
      } finally {
        await cw.stop();
      }
    });
  }

  async startAll(names: readonly ServiceName[] = SERVICES): Promise<void> {
    const own = names.filter((name) => name !== 'fanout' || !this.shape.fanoutBesideDelivery);
    for (const copy of range(this.shape.copies)) await Promise.all(own.map((name) => this.start(name, copy)));
  }

  async end(name: ServiceName, copy: number, how: 'kill' | 'stop'): Promise<void> {
    await this.copies.get(name + copy)!.served[how]();
  }

  async endAll(how: 'kill' | 'stop'): Promise<void> {
    await Promise.all([...this.copies.values()].map(({ served }) => served[how]()));
  }

  /** Starts a copy of a service, on the ports that it had before. */
  async start(name: ServiceName, copy: number): Promise<void> {
    const env = this.copies.get(name + copy)?.env ?? (await this.envOfNew(name, copy));
    const names = name === 'delivery' && this.shape.fanoutBesideDelivery ? ['fanout', name] : [name];
    this.copies.set(name + copy, { env, served: await this.cw.serve(names, env) });
  }

  async restart(name: ServiceName, copy: number, how: 'kill' | 'stop'): Promise<void> {
    await this.end(name, copy, how);
    await this.start(name, copy);
  }

  /** The broker that leads the first partition of `deliveries`. */
  async leadingBroker(): Promise<LocalKafka['nodes'][number]> {
    const { topics } = await this.servers.asAdmin((admin) =>
      admin.fetchTopicMetadata({ topics: [this.cw.topic('deliveries')] }),
    );
    return this.servers.kafka.nodes[topics[0]!.partitions[0]!.leader - 1]!;
  }

  addPartitions(count: number): Promise<unknown> {
    return this.servers.asAdmin(async (admin) => {
      const topics = (await admin.listTopics()).filter((name) => name.startsWith(this.cw.topic('')));
      return admin.createPartitions({ topicPartitions: topics.map((topic) => ({ topic, count })) });
    });
  }

  private async envOfNew(name: ServiceName, copy: number): Promise<Record<string, string>> {
    const env = { ...this.shape.env?.[name] };
    if (name === 'api' && copy > 0) env.CARTWIRE_API_PORT = String(await freePort());
    if (name === 'ingest') {
      this.ingestPorts[copy] = await freePort();
      env.CARTWIRE_INGEST_PORT = String(this.ingestPorts[copy]);
    }
    return env;
  }
}
