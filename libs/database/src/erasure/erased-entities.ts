import { Injectable, type OnModuleInit } from '@nestjs/common';
import { erasedDigestsOf, type ErasedAt } from '#contracts';
import { keepTrying } from '#runtime';
import { Database } from '../database.js';
import { Settings } from '../settings/settings.js';
import { erasedAfter, type ErasedRow } from './erased.repository.js';
import { ErasureKey, type Keying } from './erasure-key.js';

/** A service's copy of what was erased. Nothing ever leaves it, so it stays valid while Postgres is away or restored. */
@Injectable()
export class ErasedEntities implements OnModuleInit {
  private readonly rows = new Map<string, ErasedRow>();
  private keyed: Keying = (digest) => digest;
  private version = -1;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly key: ErasureKey,
  ) {}

  get isEmpty(): boolean {
    return this.rows.size === 0;
  }

  /** An erasure raises the version of the settings. */
  get isCurrent(): boolean {
    return this.version === this.settings.version;
  }

  onModuleInit(): Promise<void> {
    return keepTrying('read what was erased', () => this.refresh());
  }

  async refresh(): Promise<void> {
    const { version } = this.settings;
    const rows = await erasedAfter(this.database, version < this.version ? -1 : this.version);
    if (rows.length > 0) this.keyed = await this.key.keying();
    for (const row of rows) this.rows.set(this.keyed(row.digest), row);
    this.version = version;
  }

  /** An id that was erased at one source says nothing of the store's other, which has an order 1 of its own. */
  in(storeId: string, sourceId: string | undefined): ErasedAt {
    const applies = ({ source_id }: ErasedRow) =>
      !sourceId || !source_id || source_id === sourceId || !this.settings.sources.has(source_id);
    return (key) => {
      let latest: number | undefined;
      for (const digest of erasedDigestsOf(key, storeId, sourceId)) {
        const row = this.rows.get(this.keyed(digest));
        if (row && applies(row)) latest = Math.max(latest ?? 0, row.erased_at);
      }
      return latest;
    };
  }
}
