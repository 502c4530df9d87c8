import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DEFAULT_SYNC_INTERVAL_SECONDS } from '#contracts';
import { Database, Settings } from '#database';
import { memberCounts, type GroupName } from '#kafka';
import { Batcher, CONFIG, keepTrying, type Config } from '#runtime';
import { CatchUp } from '../catch-up/catch-up.service.js';

const POLL_MS = 250;

/** The way of an event into the log. A sync of version 0.1.0 published through the inbox. */
const EVENT_GROUPS: GroupName[] = ['ingest', 'fanout', 'audit'];

/**
 * Version 0.1.0 kept no stories, so those of its sources are filled from the log. This lets them start once no
 * ingest process of that version is left, and the log has all that they told. Until then shops' messages wait.
 */
@Injectable()
export class StoriesStart implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly checks = new Batcher(() =>
    keepTrying("start the sources' stories", () => this.startWaiting(), this.stopping.signal).catch(() => undefined),
  );

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly catchUp: CatchUp,
  ) {}

  onApplicationBootstrap(): void {
    // An API process of that version may still make a source.
    this.settings.onChange(() => void this.checks.add());
    void this.checks.add();
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  private async startWaiting(): Promise<void> {
    const waiting = await this.database.rows<{ id: string }>('SELECT id FROM sources WHERE stories_since IS NULL');
    if (waiting.length === 0) return;

    while (!(await this.isIngestUpgraded())) await sleep(POLL_MS, undefined, { signal: this.stopping.signal });
    await this.catchUp.waitFor(EVENT_GROUPS);
    // Reconciliation is switched on here and not by a migration, or that version would run the syncs by its own rules.
    await this.database.rows(
      `UPDATE sources SET stories_since = now(),
         options = options || jsonb_build_object(
           'sync_interval_seconds', coalesce((options ->> 'sync_interval_seconds')::int, $2))
       WHERE stories_since IS NULL AND id = ANY($1)`,
      [waiting.map(({ id }) => id), DEFAULT_SYNC_INTERVAL_SECONDS],
    );
  }

  private async isIngestUpgraded(): Promise<boolean> {
    // Every ingest process is in the first group, and only those that keep stories are in the second.
    const [all, current] = await memberCounts(this.config, ['ingest', 'ingest.stories']);
    return current! > 0 && all! <= current!;
  }
}
