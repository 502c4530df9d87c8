import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import {
  Catalogue,
  endpointOptions,
  PartitionCounts,
  type Endpoint,
  type Source,
  type Store,
  type Topic,
} from '#contracts';
import { Batcher, keepTrying, log, meter, SecretBox, SetupError, sharedClock, Timers, within } from '#runtime';
import { Database } from '../database.js';
import { Notifications } from '../notifications.js';
import { markPlatformObjects } from './platform-objects.js';
import { openEndpointSecrets, openSourceSecrets } from './secrets.js';
import {
  descendsFrom,
  readSettingsChanges,
  readSettingsVersion,
  type ApiKey,
  type SettingsChanges,
  type StoredEventType,
} from './settings.repository.js';

const DEADLINE_MS = 500;
/** Postgres counts as slow for this long after a missed deadline, and from then on as away. */
const SLOW_MS = 5000;
const POLL_MS = 1000;
/** The first reading also opens a connection, and so says little about Postgres's clock. */
const FIRST_CLOCK_READINGS = 4;

/**
 * A service's copy of the settings: the stores, endpoints, sources, keys and event types that the API keeps in Postgres.
 * It keeps serving the last copy while Postgres is away. What comes from the environment is `Config`.
 */
@Injectable()
export class Settings extends PartitionCounts implements OnModuleInit, OnModuleDestroy {
  /** No two states of the settings have the same one, not even across a restore. */
  version = -1;
  /** The switch that holds every delivery. */
  paused = false;
  /** False from a missed deadline until Postgres answers again. Meanwhile the healthy path does not wait for it. */
  reachable = true;
  /** Deleted endpoints stay, as tombstones. */
  readonly endpoints = new Map<string, Endpoint>();
  readonly stores = new Map<string, Store>();
  readonly keysByHash = new Map<string, ApiKey>();
  readonly sources = new Map<string, Source>();
  /** The user's own types, by `<type>@<schema_version>`. */
  readonly eventTypes = new Map<string, StoredEventType>();
  private readonly withdrawnTypes = new Map<string, StoredEventType>();
  readonly catalogue = new Catalogue(this.eventTypes, this.withdrawnTypes);

  private missedDeadlineAt = 0;
  private readonly unreadable = new Set<string>();
  private partitions: Record<string, number> = {};
  private readonly listeners: ((changed: Endpoint[]) => void)[] = [];
  private readonly refreshes = new Batcher(() => this.refresh());
  private announced: Promise<unknown> | undefined;
  private readonly timers = new Timers();

  constructor(
    private readonly database: Database,
    private readonly box: SecretBox,
    notifications: Notifications,
  ) {
    super();
    notifications.on('settings', () => {
      const reading: Promise<unknown> = this.confirm().then(() => {
        if (this.announced === reading) this.announced = undefined;
      });
      this.announced = reading;
    });
  }

  async onModuleInit(): Promise<void> {
    const all = await keepTrying('read the settings; has `cartwire migrate` run?', async () => {
      for (let reading = 0; reading < FIRST_CLOCK_READINGS; reading++) await this.readVersion();
      return readSettingsChanges(this.database, -1);
    });
    const sealed = [...(all.endpoints ?? []), ...(all.sources ?? [])].map(({ secrets }) => secrets);
    // If our keys fit no stored secret, the installation has the wrong key. Opening one throws an error that says so.
    if (sealed[0] && !sealed.some((text) => this.box.knowsKeyOf(text))) this.box.open(sealed[0]);
    this.apply(all);
    meter()
      .createObservableGauge('cartwire.secrets.unreadable', {
        description: 'Endpoints and sources whose secrets this process cannot decrypt',
      })
      .addCallback((result) => result.observe(this.unreadable.size));
    this.timers.every('refresh the settings', POLL_MS, () => this.refreshes.add());
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  /** Brings the copy up to date with all that was committed before this call. False if Postgres did not answer in time. */
  async confirm(): Promise<boolean> {
    return (await this.ask(() => this.refreshes.add().then(() => true))) ?? false;
  }

  /**
   * As {@link confirm}, but false only if Postgres is away, and not if it is merely slow. Call it before refusing
   * something for what the copy lacks.
   */
  async confirmPatiently(): Promise<boolean> {
    return (await this.askPatiently(() => this.refreshes.add().then(() => true))) ?? false;
  }

  /** As {@link ask}, but asks again until `slowMs` after the missed deadline. An outage costs that time only once. */
  async askPatiently<Answer>(question: () => Promise<Answer>, slowMs = SLOW_MS): Promise<Answer | undefined> {
    const prompt = await this.ask(question);
    const leftMs = this.missedDeadlineAt + slowMs - performance.now();
    if (prompt !== undefined || leftMs <= 0) return prompt;
    const late = await within(leftMs, question()).catch(() => undefined);
    this.reachable ||= late !== undefined;
    return late;
  }

  /** A question that the healthy path can do without: undefined if Postgres does not answer it soon. */
  async ask<Answer>(question: () => Promise<Answer>): Promise<Answer | undefined> {
    if (!this.reachable) return undefined;
    try {
      return await within(DEADLINE_MS, question());
    } catch {
      if (this.reachable) this.missedDeadlineAt = performance.now();
      this.reachable = false;
      return undefined;
    }
  }

  /** The reading of a change that Postgres has announced, while it is under way. Cheaper than {@link confirm}. */
  get changing(): Promise<unknown> | undefined {
    return this.announced;
  }

  /** Calls back after each new version, with the endpoints that changed in it. */
  onChange(listener: (changed: Endpoint[]) => void): void {
    this.listeners.push(listener);
  }

  partitionsOf(topic: Topic): number {
    const count = this.partitions[topic];
    if (!count) throw new SetupError(`The topic ${topic} is not set up. Run \`cartwire migrate\`.`);
    return count;
  }

  private async readVersion(): Promise<number> {
    const askedAt = performance.now();
    const { version, time } = await readSettingsVersion(this.database);
    sharedClock.observe(time, askedAt, performance.now());
    return version;
  }

  private async refresh(): Promise<void> {
    if ((await this.readVersion()) !== this.version) {
      const [changes, continues] = await Promise.all([
        readSettingsChanges(this.database, this.version),
        descendsFrom(this.database, this.version),
      ]);
      if (continues) this.apply(changes);
      else this.apply(await readSettingsChanges(this.database, -1), true);
    }
    this.reachable = true;
  }

  /** With `replacesAll`, whatever `changes` lacks is gone, as after a restore from a backup that is older than it. */
  private apply(changes: SettingsChanges, replacesAll = false): void {
    const endpoints = (changes.endpoints ?? []).map(({ options, secrets, ...row }): Endpoint => ({
      ...row,
      ...endpointOptions.parse(options),
      ...openEndpointSecrets(this.box, secrets),
      // A restored database has an older mark until its log has caught up.
      withdrawn_through: Math.max(row.withdrawn_through, this.endpoints.get(row.id)?.withdrawn_through ?? 0),
      created_at: new Date(row.created_at),
      enabled_at: new Date(row.enabled_at),
      deleted_at: row.deleted_at === null ? null : new Date(row.deleted_at),
    }));
    const sources = (changes.sources ?? []).map((row) => ({ ...row, ...openSourceSecrets(this.box, row.secrets) }));
    if (replacesAll) {
      const kept = new Set(endpoints.map(({ id }) => id));
      for (const known of this.endpoints.values())
        if (!kept.has(known.id)) endpoints.push({ ...known, deleted_at: known.deleted_at ?? sharedClock.now() });
      for (const rows of [this.stores, this.keysByHash, this.sources, this.eventTypes, this.unreadable]) rows.clear();
    }
    for (const row of [...endpoints, ...sources])
      this.noteUnreadable(row.id, row.deleted_at ? undefined : row.unreadable);
    for (const source of sources) keep(this.sources, source.id, source);
    for (const endpoint of endpoints) this.endpoints.set(endpoint.id, endpoint);
    for (const row of changes.stores ?? []) keep(this.stores, row.id, row);
    for (const row of changes.keys ?? []) keep(this.keysByHash, row.token_hash, row);
    for (const row of changes.event_types ?? []) {
      const key = `${row.type}@${row.schema_version}`;
      keep(this.eventTypes, key, row);
      if (row.deleted_at) this.withdrawnTypes.set(key, row);
    }
    markPlatformObjects(this);
    this.version = changes.version;
    this.paused = changes.paused;
    this.partitions = changes.partitions;
    for (const listener of this.listeners) listener(endpoints);
  }

  private noteUnreadable(id: string, reason: string | undefined): void {
    if (!reason) return void this.unreadable.delete(id);
    this.unreadable.add(id);
    log.error({ id, error: reason }, 'the secrets of an endpoint or a source cannot be decrypted; its work waits');
  }
}

function keep<Row>(rows: Map<string, Row>, key: string, row: Row & { deleted_at: string | null }): void {
  if (row.deleted_at) rows.delete(key);
  else rows.set(key, row);
}
