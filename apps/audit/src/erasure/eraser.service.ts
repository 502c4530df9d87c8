import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { ErasureRecord } from '#contracts';
import { addCommands, addErased, Database, ErasureKey } from '#database';
import { Timers } from '#runtime';
import { Recovery } from '../recovery/recovery.service.js';
import { addErasures, findRemainingDeliveries, findWaitingJobs, releaseJobs } from './erasures.repository.js';
import { applyErasures } from './scrubbing.repository.js';

const SWEEP_MS = 5000;
const POLL_MS = 500;
/** The groups that input passes on its way to the log, in that order. */
const WAY_IN = ['ingest', 'ingest.stories', 'fanout', 'audit', 'rejected'];

/** Erases from the log, and does so again whenever a record that was still in Kafka brings a copy back. */
@Injectable()
export class Eraser implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();
  /** Apart from the others, because their work waits for Kafka. */
  private readonly releaseTimers = new Timers();

  constructor(
    private readonly database: Database,
    private readonly key: ErasureKey,
    private readonly recovery: Recovery,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('finish erasures', SWEEP_MS, async () => {
      await this.key.keyStored();
      if ((await this.database.rows('SELECT FROM erasures LIMIT 1')).length === 0) return;
      await applyErasures(this.database, null);
      await addCommands(this.database, 'erased', await findRemainingDeliveries(this.database));
    });
    this.releaseTimers.every('tell erasures that the log has caught up', POLL_MS, async () => {
      const ids = await findWaitingJobs(this.database);
      if (ids.length === 0) return;
      for (const group of WAY_IN) await this.recovery.waitFor(group);
      await releaseJobs(this.database, ids);
    });
  }

  async onModuleDestroy(): Promise<void> {
    // Not awaited: a Kafka that is away must not hold up the drain.
    void this.releaseTimers.stop();
    await this.timers.stop();
  }

  async erase(given: readonly ErasureRecord[]): Promise<void> {
    const keyed = await this.key.keying();
    const records = given.map((record) => (record.target === 'entity' ? { ...record, id: keyed(record.id) } : record));
    // By itself, since it locks the settings.
    await addErased(
      this.database,
      records.flatMap(({ target, id, stored_at, source_id = null }) =>
        target === 'entity' ? { digest: id, erased_at: stored_at, source_id } : [],
      ),
    );
    await this.database.transaction(async (transaction) => {
      await addErasures(transaction, records);
      await applyErasures(transaction, [...new Set(records.map(({ request_id }) => request_id))]);
    });
  }
}
