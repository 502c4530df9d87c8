import { join } from 'node:path';
import kafkajs, { type Admin } from 'kafkajs';
import { SERVICES, type ServiceName } from '#runtime';
import {
  freePort,
  install,
  scratchDir,
  startKafka,
  startPostgres,
  type Installation,
  type LocalKafka,
  type LocalPostgres,
  type Served,
} from '../../test/rig/index.js';
import { range } from '../load/endpoints.js';

export interface ClusterShape {
  brokers: number;
  copies: number;
  /** Further environment of one service's processes. */
  env?: Partial<Record<ServiceName, Record<string, string>>>;
}

/** Servers and services to do harm to: each service in processes of its own. */
export class Cluster {
  readonly ingestPorts: number[] = [];
  private readonly copies = new Map<string, { env: Record<string, string>; served: Served }>();

  private constructor(
    readonly cw: Installation,
    readonly kafka: LocalKafka,
    readonly postgres: LocalPostgres,
    private readonly shape: ClusterShape,
  ) {}

  static async run<Result>(shape: ClusterShape, work: (cluster: Cluster) => Promise<Result>): Promise<Result> {
    const dir = scratchDir();
    const [kafka, postgres] = await Promise.all([
      startKafka({ dir: join(dir.path, 'kafka'), brokers: shape.brokers }),
      startPostgres({ dir: join(dir.path, 'postgres') }),
    ]);
    let cw: Installation | undefined;
    try {
      cw = await install({
        brokers: kafka.brokers,
        databaseUrl: postgres.url,
        env: { CARTWIRE_KAFKA_PARTITIONS: '6' },
      });
      const cluster = new Cluster(cw, kafka, postgres, shape);
      for (const copy of range(shape.copies)) await Promise.all(SERVICES.map((name) => cluster.start(name, copy)));
      return await work(cluster);
    } finally {
      await cw?.stop();
      await Promise.all([kafka.stop(), postgres.stop()]);
      dir.remove();
    }
  }

  /** Starts a copy of a service, on the ports that it had before. */
  async start(name: ServiceName, copy: number): Promise<void> {
    const env = this.copies.get(name + copy)?.env ?? (await this.envOfNew(name, copy));
    this.copies.set(name + copy, { env, served: await this.cw.serve([name], env) });
  }

  async restart(name: ServiceName, copy: number, how: 'kill' | 'stop'): Promise<void> {
    await this.copies.get(name + copy)!.served[how]();
    await this.start(name, copy);
  }

  /** The broker that leads the first partition of `deliveries`. */
  async leadingBroker(): Promise<LocalKafka['nodes'][number]> {
    const { topics } = await this.asAdmin((admin) =>
      admin.fetchTopicMetadata({ topics: [this.cw.topic('deliveries')] }),
    );
    return this.kafka.nodes[topics[0]!.partitions[0]!.leader - 1]!;
  }

  addPartitions(count: number): Promise<unknown> {
    return this.asAdmin(async (admin) => {
      const topics = (await admin.listTopics()).filter((name) => name.startsWith(this.cw.topic('')));
      return admin.createPartitions({ topicPartitions: topics.map((topic) => ({ topic, count })) });
    });
  }

  private async envOfNew(name: ServiceName, copy: number): Promise<Record<string, string>> {
    const env = { ...this.shape.env?.[name] };
    if (name === 'api' && copy > 0) env.CARTWIRE_API_PORT = String(await freePort());
    if (name === 'ingest') env.CARTWIRE_INGEST_PORT = String((this.ingestPorts[copy] = await freePort()));
    return env;
  }

  private async asAdmin<Result>(work: (admin: Admin) => Promise<Result>): Promise<Result> {
    const admin = new kafkajs.Kafka({ brokers: this.kafka.brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
    await admin.connect();
    return work(admin).finally(() => admin.disconnect());
  }
}
