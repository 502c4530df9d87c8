import { crc32 } from 'node:zlib';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { erasedDigestsOf, type ErasedAt } from '#contracts';
import { Batcher, keepTrying, Timers } from '#runtime';
import { Database } from '../database.js';
import { Settings } from '../settings/settings.js';
import { descendsFrom } from '../settings/settings.repository.js';
import { erasedAfter, type ErasedRow } from './erased.repository.js';
import { ErasureKey, type Keying } from './erasure-key.js';

const RETRY_MS = 1000;

const checksumOf = ({ erased_at, source_id }: ErasedRow, digest: string) =>
  crc32(`${digest} ${erased_at} ${source_id}`);

/** A service's copy of what was erased. Nothing ever leaves it, so it stays valid while Postgres is away or restored. */
@Injectable()
export class ErasedEntities implements OnModuleInit, OnModuleDestroy {
  private readonly rows = new Map<string, ErasedRow>();
  private keyed: Keying = (digest) => digest;
  private version = -1;
  private sum = 0;
  private readonly refreshes = new Batcher(() => this.refresh());
  private readonly timers = new Timers();

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly key: ErasureKey,
  ) {}

  get isEmpty(): boolean {
    return this.rows.size === 0;
  }

  /** Two copies that have the same one know of the same erasures. */
  get checksum(): string {
    return String(this.sum >>> 0);
  }

  /** An erasure raises the version of the settings. */
  private get isCurrent(): boolean {
    return this.version === this.settings.version;
  }

  async onModuleInit(): Promise<void> {
    await keepTrying('read what was erased', () => this.catchUp());
    // A failure is logged by the retry.
    this.settings.onChange(() => void this.catchUp().catch(() => undefined));
    this.timers.every('read what was erased', RETRY_MS, () => this.catchUp());
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  /** Makes the copy as new as that of the settings. It follows them by itself, a moment later. */
  async catchUp(): Promise<void> {
    if (!this.isCurrent) await this.refreshes.add();
  }

  /** As {@link catchUp}, but keeps the last copy if Postgres does not answer soon. */
  async catchUpIfPossible(): Promise<void> {
    if (!this.isCurrent) await this.settings.ask(() => this.catchUp());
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

  private async refresh(): Promise<void> {
    if (this.isCurrent) return;
    const { version } = this.settings;
    const after = (await descendsFrom(this.database, this.version)) ? this.version : -1;
    const rows = await erasedAfter(this.database, after);
    if (rows.length > 0) this.keyed = await this.key.keying();
    for (const row of rows) {
      const digest = this.keyed(row.digest);
      const earlier = this.rows.get(digest);
      this.sum ^= checksumOf(row, digest) ^ (earlier ? checksumOf(earlier, digest) : 0);
      this.rows.set(digest, row);
    }
    this.version = version;
  }
}
