import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { ErasureRecord } from '#contracts';
import { addCommands, addErased, Database, ErasureKey } from '#database';
import { Timers } from '#runtime';
import { addErasures, findRemainingDeliveries } from './erasures.repository.js';
import { applyErasures } from './scrubbing.repository.js';

const SWEEP_MS = 5000;

/** Erases from the log, and does so again whenever a record that was still in Kafka brings a copy back. */
@Injectable()
export class Eraser implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly timers = new Timers();

  constructor(
    private readonly database: Database,
    private readonly key: ErasureKey,
  ) {}

  onApplicationBootstrap(): void {
    this.timers.every('finish erasures', SWEEP_MS, async () => {
      await this.key.keyStored();
      if ((await this.database.rows('SELECT FROM erasures LIMIT 1')).length === 0) return;
      await applyErasures(this.database, null);
      await addCommands(this.database, 'erased', await findRemainingDeliveries(this.database));
    });
  }

  async onModuleDestroy(): Promise<void> {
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
