import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Endpoint } from '#contracts';
import { Database, Settings } from '#database';
import { KafkaTransport, type AssignedPartition, type Batch } from '#kafka';
import { describeError, log, Timers, within } from '#runtime';
import type { DomainEvent } from '../domain-record.js';
import { readEarlierSettings } from './earlier-settings.repository.js';
import { Filters, type Match } from './filters.js';
import { Matcher } from './matcher.js';
import { ProvisionalWork } from './provisional-work.js';

export const FANOUT_GROUP = 'fanout';
const EARLIER_SETTINGS_MS = 3000;

/**
 * Makes sure that an endpoint gets every event published after the API answered for it, and gets it once.
 *
 * Each batch is matched under confirmed settings. While Postgres is away it is matched provisionally, under the last
 * ones, and stays uncommitted. If they turn out to have changed, or the partition changes hands, those records are
 * read again and matched for the difference only, once the settings are confirmed.
 */
@Injectable()
export class Matching implements OnModuleInit, OnModuleDestroy {
  private matcher = new Matcher();
  /** The matchers of earlier versions, kept while records that they matched provisionally may be read again. */
  private readonly earlierMatchers = new Map<number, Matcher>();
  private readonly changed = new Map<string, Endpoint>();
  private readonly filters = new Filters();
  private provisional = new ProvisionalWork([]);
  /** Whether the commit point is pinned. The matcher keeps its version meanwhile. */
  private pinned = false;
  private unconfirmedBatches = 0;
  /** Whether records that were matched under other settings were passed over while the commit point was pinned. */
  private needsRematch = false;
  private readonly timers = new Timers();

  constructor(
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly transport: KafkaTransport,
  ) {}

  get version(): number {
    return this.matcher.version;
  }

  onModuleInit(): void {
    this.adoptSettings(this.matcher, this.settings.endpoints.values());
    this.settings.onChange((endpoints) => endpoints.forEach((endpoint) => this.changed.set(endpoint.id, endpoint)));
    this.timers.every('confirm the settings', 500, () => this.unpinIfConfirmed());
  }

  async onModuleDestroy(): Promise<void> {
    await this.timers.stop();
  }

  /** Whoever gets a partition reads it from its commit point. */
  onAssigned(partitions: AssignedPartition[]): void {
    this.provisional = new ProvisionalWork(partitions);
    this.pinned = false;
    this.needsRematch = false;
  }

  /** Call it before matching a batch, with whether the settings were confirmed after the batch was read. */
  async prepare(batch: Batch, events: DomainEvent[], confirmed: boolean): Promise<void> {
    for (const version of this.earlierMatchers.keys())
      if (!this.provisional.has(version)) this.earlierMatchers.delete(version);
    if (!this.pinned && this.settings.version !== this.version) this.adoptSettings(this.matcher, this.changed.values());
    const isConfirmed = confirmed && (this.pinned || (await this.loadEarlierMatchers(events)));
    if (!isConfirmed) this.unconfirmedBatches++;
    this.pinned ||= !isConfirmed;
    if (this.pinned) batch.pin();
  }

  /** The endpoints that want an event and have not been given it. */
  async match(one: DomainEvent): Promise<Match[]> {
    const version = this.provisional.versionOf(one.record);
    const candidates =
      version === undefined ? this.matcher.candidates(one) : await this.remainingCandidates(one, version);
    return this.filters.apply(candidates, one.event);
  }

  /** Call it after matching a batch. Gives `durable` with what has to come before the batch's commit. */
  finish({ records }: Batch, durable: Promise<void>): Promise<void> {
    return this.pinned ? this.provisional.add(records, this.version, durable) : durable;
  }

  /** Reads the settings that another process has matched any of these events under. False if Postgres does not answer. */
  private async loadEarlierMatchers(events: readonly DomainEvent[]): Promise<boolean> {
    try {
      for (const { record } of events) {
        const version = this.provisional.versionOf(record);
        if (version === undefined || version === this.version || this.earlierMatchers.has(version)) continue;
        const earlier = await within(EARLIER_SETTINGS_MS, readEarlierSettings(this.database, version));
        this.earlierMatchers.set(version, new Matcher().update(earlier, earlier.endpoints));
      }
      return true;
    } catch (error) {
      log.warn(
        { error: describeError(error) },
        'could not read earlier settings; the difference to them is sent later',
      );
      return false;
    }
  }

  /** An event's candidates, without those that were given it, or refused it, when it was matched under `version`. */
  private async remainingCandidates(one: DomainEvent, version: number): Promise<Endpoint[]> {
    if (version === this.version) return [];
    this.needsRematch ||= this.pinned;
    if (this.pinned) return [];
    const candidates = this.matcher.candidates(one);
    const filters = new Map(candidates.map(({ id, filter }) => [id, filter]));
    const before = this.earlierMatchers.get(version)!.candidates(one);
    const served = new Set(before.filter(({ id, filter }) => filters.get(id) === filter).map(({ id }) => id));
    const refiltered = before.filter(({ id }) => filters.has(id) && !served.has(id));
    for (const { endpoint } of await this.filters.apply(refiltered, one.event, true)) served.add(endpoint.id);
    return candidates.filter(({ id }) => !served.has(id));
  }

  private async unpinIfConfirmed(): Promise<void> {
    const { pinned, provisional, unconfirmedBatches } = this;
    if (!pinned || !(await this.settings.confirm())) return;
    this.transport.consumer(FANOUT_GROUP)?.betweenBatches((unpin) => {
      if (this.provisional !== provisional || this.unconfirmedBatches !== unconfirmedBatches || !this.pinned) return;
      const stale = this.settings.version !== this.version;
      unpin(stale || this.needsRematch);
      this.pinned = false;
      this.needsRematch = false;
      if (!stale) return;
      this.earlierMatchers.set(this.version, this.matcher);
      this.adoptSettings(new Matcher(), this.settings.endpoints.values());
    });
  }

  private adoptSettings(matcher: Matcher, endpoints: Iterable<Endpoint>): void {
    this.matcher = matcher.update(this.settings, endpoints);
    this.changed.clear();
  }
}
