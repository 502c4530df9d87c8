import { Inject, Injectable } from '@nestjs/common';
import type { EventRef } from '#contracts';
import { Database, Settings, StoredOffsets } from '#database';
import { readGroupOffsets, type GroupName, type KafkaRecord } from '#kafka';
import { CONFIG, deferred, log, type Config } from '#runtime';
import { DELIVERY_GROUP } from '../ownership/ownership.service.js';
import { noteChecked, readLogProgress, type LogProgress } from './log-status.repository.js';

const GROUP: GroupName = 'audit';

/**
 * A restored database holds work that has since been delivered, discarded or erased. Until audit has read the
 * steps since the backup again, neither the backlog nor the log can be believed.
 *
 * No offset shows the loss of the last seconds, as in a failover, so any restart of Postgres may have been a restore.
 */
@Injectable()
export class LogStatus {
  private status: 'unknown' | 'restarted' | 'catching_up' | 'current' = 'unknown';
  private wasCurrent = false;
  /** By partition of `attempts`, what the log must hold before it has caught up. */
  private targets = new Map<number, number>();
  /** That of the database for which the targets were set. */
  private targetsIncarnation: string | undefined;
  /** By partition of `deliveries`, where it ended when the restore was noticed. */
  private deliveriesEnds = new Map<number, number>();
  private noticedAt = 0;
  private readonly checked = deferred();
  private lastTotal = 0;
  private readonly offsets: StoredOffsets;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly settings: Settings,
    private readonly database: Database,
  ) {
    this.offsets = new StoredOffsets(database, GROUP);
  }

  get isCurrent(): boolean {
    return this.status === 'current';
  }

  get isCatchingUp(): boolean {
    return this.status === 'catching_up';
  }

  /**
   * Whether Postgres has restarted under this process, and its log has yet to catch up. The marks of withdrawn
   * deliveries are still in memory, so work can go on as it does while Postgres is away.
   */
  get isRestarted(): boolean {
    return this.status === 'restarted';
  }

  /** Resolves once it is known whether this process has started on a restored database. */
  get firstCheck(): Promise<void> {
    return this.checked.promise;
  }

  /** Whether a record of `deliveries` may hold work whose discard the restored database has yet to learn of again. */
  predatesRestore({ partition, offset }: KafkaRecord): boolean {
    return this.isCatchingUp && offset < (this.deliveriesEnds.get(partition) ?? 0);
  }

  /** The same for an event that fanout may have read again after a crash, and so put into a later record. */
  acceptedBeforeRestore({ accepted_at }: EventRef): boolean {
    return this.isCatchingUp && accepted_at <= this.noticedAt;
  }

  /** Call it when Postgres has failed to answer: what answers next may be a restored copy. */
  invalidate(): void {
    if (this.isCurrent) this.status = 'unknown';
  }

  async check(): Promise<void> {
    const progress = await readLogProgress(this.database, GROUP);
    if (progress.total < this.lastTotal || progress.checked !== progress.incarnation) this.invalidate();
    this.lastTotal = progress.total;
    if (!this.isCurrent) await this.compareWithKafka(progress);
    this.checked.resolve();
  }

  /** Audit stores an offset before it commits it, so one that is stored after the commit was read is never lower. */
  private async compareWithKafka({ incarnation, checked }: LogProgress): Promise<void> {
    const inKafka = await readGroupOffsets(this.config, GROUP, 'attempts');
    if (!inKafka)
      log.warn('Kafka does not let delivery describe the group audit, so it cannot notice a restored database');
    const stored = new Map((await this.offsets.load()).map(({ partition, offset }) => [partition, offset]));
    const partitions = (inKafka ?? []).map((one) => ({
      ...one,
      logged: Math.max(one.low, stored.get(one.partition) ?? Infinity),
    }));
    const isOlder =
      !this.isCatchingUp && partitions.some(({ logged, committed, high }) => logged < Math.min(committed, high));
    const mayBeOlder =
      ![null, incarnation].includes(checked) &&
      incarnation !== this.targetsIncarnation &&
      partitions.some(({ logged, high }) => logged < high);
    if (isOlder || mayBeOlder) {
      await this.settings.confirm();
      const deliveries = await readGroupOffsets(this.config, DELIVERY_GROUP, 'deliveries');
      this.deliveriesEnds = new Map(deliveries?.map(({ partition, high }) => [partition, high]));
      this.noticedAt = Date.now();
      if (isOlder) log.warn('the database is older than Kafka; held work and retries wait until the log has caught up');
      else log.info('Postgres has restarted; held work waits until the log has caught up');
      this.targets = new Map(partitions.map(({ partition, high }) => [partition, high]));
      this.targetsIncarnation = incarnation;
    }
    if (partitions.some(({ partition, logged, high }) => logged < Math.min(high, this.targets.get(partition) ?? 0))) {
      this.status = isOlder || this.isCatchingUp || !this.wasCurrent ? 'catching_up' : 'restarted';
      return;
    }
    // Audit has brought back the marks of withdrawn deliveries, which are part of the settings.
    if (!(await this.settings.confirm())) return;
    if (checked !== incarnation) await noteChecked(this.database, incarnation);
    this.targets.clear();
    this.status = 'current';
    this.wasCurrent = true;
  }
}
