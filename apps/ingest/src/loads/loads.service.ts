import { Injectable } from '@nestjs/common';
import { Settings } from '#database';
import { KafkaTransport, Producer } from '#kafka';
import { keepTrying } from '#runtime';
import { LoadWorker, SpareLoads } from './load-worker.js';
import { Loader } from './loader.service.js';
import { LoadsRepository, type NewLoad } from './loads.repository.js';

export const STORIES_GROUP = 'ingest.stories';

/**
 * Runs the loads of the sources whose partition of `observations` this process owns. They wait in Postgres, so a shop
 * that is down holds neither memory nor an offset, and stands in nobody's way.
 */
@Injectable()
export class Loads {
  private readonly workers = new Map<string, LoadWorker>();
  private readonly spare = new SpareLoads();
  private ownership = new AbortController();

  constructor(
    private readonly settings: Settings,
    private readonly repository: LoadsRepository,
    private readonly loader: Loader,
    private readonly producer: Producer,
    transport: KafkaTransport,
  ) {
    transport.watch(STORIES_GROUP, {
      assigned: (partitions) => this.resume(partitions.map(({ partition }) => partition)),
      // A hand-over waits for no shop. What was in flight is still in the table, and the next owner loads it again.
      handOver: () => this.stop(),
    });
  }

  async add(loads: readonly NewLoad[]): Promise<void> {
    if (loads.length === 0) return;
    await this.repository.add(loads);
    for (const { sourceId } of loads) this.wake(sourceId);
  }

  private resume(partitions: number[]): void {
    this.stop();
    this.ownership = new AbortController();
    const { signal } = this.ownership;
    const wakeWaiting = async () => {
      if (!(await this.settings.confirm())) throw new Error('Postgres does not answer');
      const isOwn = (id: string) => partitions.includes(this.producer.partitionFor('observations', id));
      const waiting = await this.repository.waitingOf([...this.settings.sources.keys()].filter(isOwn));
      if (!signal.aborted) for (const id of waiting) this.wake(id);
    };
    keepTrying('find waiting loads', wakeWaiting, signal).catch(() => undefined);
  }

  private stop(): void {
    this.ownership.abort();
    for (const worker of this.workers.values()) worker.wake();
    this.workers.clear();
  }

  private wake(sourceId: string): void {
    const running = this.workers.get(sourceId);
    if (running) return running.wake();
    const current = () => this.settings.sources.get(sourceId);
    const worker = new LoadWorker(current, this.repository, this.loader, this.spare, this.ownership.signal);
    this.workers.set(sourceId, worker);
    void worker.run(() => {
      if (this.workers.get(sourceId) === worker) this.workers.delete(sourceId);
    });
  }
}
