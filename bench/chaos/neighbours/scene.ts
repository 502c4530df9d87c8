import { setTimeout as sleep } from 'node:timers/promises';
import { NODE_FLAGS } from '../../../apps/cli/src/local/service-process.js';
import { eventually, execute, type Installation, type Served } from '../../../test/rig/index.js';
import { ask, createAll } from '../../load/endpoints.js';
import { peakMegabytes } from '../../load/processes.js';
import { openSink, type Sink, type SinkHandler } from '../../load/sink.js';
import { under, type Checks } from '../checks.js';
import type { Servers } from '../servers.js';
import { besideHealthy } from './healthy.js';

export const STORE = 'harmful';
const MEMORY_LIMIT_MB = 512;
/** Long enough for a p99, and for a harm's late effects. */
const SHORTEST_MS = 5000;

/** The processes, partitions and settings of `npm start`, where neighbours share the most. */
export const DELIVERY_PROCESS = ['fanout', 'delivery'];
const PROCESSES = [['ingest'], DELIVERY_PROCESS, ['audit', 'api']];
const ENV = {
  CARTWIRE_KAFKA_PARTITIONS: '2',
  CARTWIRE_KAFKA_COMPRESSION: 'none',
  MALLOC_ARENA_MAX: '2',
};

/** Sets up what it needs, and gives the function that does the harm while the healthy store is measured. */
export type Harm = (scene: Scene) => Inflict | Promise<Inflict>;
type Inflict = () => Promise<Checks>;

/** An installation with a store that does harm. */
export class Scene {
  private readonly running = new Map<Served, string>();
  private readonly peaks = new Map<string, number>();
  private readonly sinks: Sink[] = [];

  private constructor(
    readonly cw: Installation,
    readonly servers: Servers,
  ) {}

  static async run(servers: Servers, harm: Harm): Promise<Checks> {
    const scene = new Scene(await servers.install(ENV), servers);
    scene.cw.nodeFlags = NODE_FLAGS;
    try {
      await Promise.all(PROCESSES.map((names) => scene.serve(names)));
      await ask(scene.cw, 'POST', '/v1/stores', { id: STORE, name: STORE });
      const inflict = await harm(scene);
      // What the set-up and earlier harms have written must not be flushed to the disk during the measurement.
      await execute('sync', []);
      let own: Checks = [];
      const healthy = await besideHealthy(
        scene.cw,
        async () => ([own] = await Promise.all([inflict(), sleep(SHORTEST_MS)])),
      );
      for (const served of scene.running.keys()) scene.notePeak(served);
      const memory = [...scene.peaks]
        .sort()
        .map(([name, peak]) => under(`peak of ${name} (MB)`, peak, MEMORY_LIMIT_MB));
      return [...healthy, ...memory, ...own];
    } finally {
      await scene.cw.stop();
      for (const sink of scene.sinks) sink.close();
    }
  }

  async serve(names: string[], env: Record<string, string> = {}): Promise<Served> {
    const served = await this.cw.serve(names, env);
    this.running.set(served, names.join('+'));
    return served;
  }

  /** The oldest delivery process. */
  get delivery(): Served {
    return [...this.running].find(([, name]) => name.includes('delivery'))![0];
  }

  /** Sends it SIGTERM, and waits for its end. */
  async stopDelivery(): Promise<void> {
    const served = this.delivery;
    this.notePeak(served);
    this.running.delete(served);
    await served.stop();
  }

  /** Endpoints of the harmful store, whose receivers all answer through `handle`. */
  async endpoints(
    count: number,
    handle: SinkHandler,
    options: (url: string, index: number) => object = () => ({}),
  ): Promise<string[]> {
    const sink = await openSink(handle);
    this.sinks.push(sink);
    return createAll(this.cw, '/v1/endpoints', count, (index) => ({
      url: sink.urlOf(index),
      store_ids: [STORE],
      ...options(sink.urlOf(index), index),
    }));
  }

  /** Publishes events of the harmful store in one request. Like a careful shop, it waits when it is told to. */
  async publish(events: object[]): Promise<void> {
    const body = JSON.stringify(
      events.map((fields) => ({ type: 'order.placed', store_id: STORE, data: {}, ...fields })),
    );
    await eventually(
      async () => {
        const { status, text } = await this.cw.publish(body);
        if (status !== 202) throw new Error(`publishing answered ${status}: ${text}`);
      },
      { everyMs: 1000, timeoutMs: 15_000 },
    );
  }

  private notePeak(served: Served): void {
    const name = this.running.get(served)!;
    this.peaks.set(name, Math.max(this.peaks.get(name) ?? 0, peakMegabytes(served.pid)));
  }
}
