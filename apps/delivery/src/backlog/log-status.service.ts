import { Inject, Injectable } from '@nestjs/common';
import { Database, Settings, StoredOffsets } from '#database';
import { readGroupOffsets, type KafkaRecord } from '#kafka';
import { CONFIG, deferred, log, type Config } from '#runtime';
import { DELIVERY_GROUP } from '../ownership/ownership.service.js';

const GROUP = 'audit';

/**
 * A restored database holds work that has since been delivered, discarded or erased. Until audit has read the
 * steps since the backup again, neither the backlog nor the log can be believed.
 */
@Injectable()
export class LogStatus {
  private status: 'unknown' | 'catching_up' | 'current' = 'unknown';
  /** By partition of `attempts`, what the log must hold before it has caught up. */
  private targets = new Map<number, number>();
  /** By partition of `deliveries`, where it ended when the restore was noticed. */
  private deliveriesEnds = new Map<number, number>();
  private readonly checked = deferred();
  private lastTotal = 0;
  private readonly offsets: StoredOffsets;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly settings: Settings,
    database: Database,
  ) {
    this.offsets = new StoredOffsets(database, GROUP);
  }

  get isCurrent(): boolean {
    return this.status === 'current';
  }

  get isCatchingUp(): boolean {
    return this.status === 'catching_up';
  }

  /** Resolves once it is known whether this process has started on a restored database. */
  get firstCheck(): Promise<void> {
    return this.checked.promise;
  }

  /** Whether a record of `deliveries` may hold work whose discard the restored database has yet to learn of again. */
  predatesRestore({ partition, offset }: KafkaRecord): boolean {
    return this.isCatchingUp && offset < (this.deliveriesEnds.get(partition) ?? 0);
  }

  /** Call it when Postgres has failed to answer: what answers next may be a restored copy. */
  invalidate(): void {
    if (this.isCurrent) this.status = 'unknown';
  }

  async check(): Promise<void> {
    const total = (await this.offsets.load()).reduce((sum, { offset }) => sum + offset, 0);
    if (total < this.lastTotal) this.invalidate();
    this.lastTotal = total;
    if (!this.isCurrent) await this.compareWithKafka();
    this.checked.resolve();
  }

  /** Audit stores an offset before it commits it, so one that is stored after the commit was read is never lower. */
  private async compareWithKafka(): Promise<void> {
    const inKafka = await readGroupOffsets(this.config, GROUP, 'attempts');
    if (!inKafka)
      log.warn('Kafka does not let delivery describe the group audit, so it cannot notice a restored database');
    const stored = new Map((await this.offsets.load()).map(({ partition, offset }) => [partition, offset]));
    const partitions = (inKafka ?? []).map((one) => ({
      ...one,
      logged: Math.max(one.low, stored.get(one.partition) ?? Infinity),
    }));
    if (!this.isCatchingUp && partitions.some(({ logged, committed, high }) => logged < Math.min(committed, high))) {
      await this.settings.confirm();
      const deliveries = await readGroupOffsets(this.config, DELIVERY_GROUP, 'deliveries');
      this.deliveriesEnds = new Map(deliveries?.map(({ partition, high }) => [partition, high]));
      log.warn('the database is older than Kafka; held work and retries wait until the log has caught up');
      this.targets = new Map(partitions.map(({ partition, high }) => [partition, high]));
    }
    const behind = partitions.some(
      ({ partition, logged, high }) => logged < Math.min(high, this.targets.get(partition) ?? 0),
    );
    // Audit has brought back the marks of withdrawn deliveries, which are part of the settings.
    if (!behind && !(await this.settings.confirm())) return;
    if (!behind) this.targets.clear();
    this.status = behind ? 'catching_up' : 'current';
  }
}
