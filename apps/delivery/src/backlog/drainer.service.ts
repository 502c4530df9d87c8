import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database, Notifications, Settings } from '#database';
import { Batcher, describeError, log, repeat } from '#runtime';
import { Lanes } from '../lanes/lanes.service.js';
import { Ownership } from '../lanes/ownership.service.js';
import { Settler } from '../sending/settler.service.js';
import { unparkRows } from './finishing.repository.js';
import { TakenRows } from './taken-rows.service.js';
import { readDueTimes, takeDue, takeExpired, type Taken, type Wish } from './taking.repository.js';

const SURVEY_MS = 1000;
const EXPIRY_MS = 10_000;
const TICK_MS = 100;

/** Feeds the backlog to the lanes of the endpoints that this process owns, at each one's pace. */
@Injectable()
export class Drainer implements OnModuleInit, OnModuleDestroy {
  /** By endpoint, when it may next have a due row. */
  private readonly dueTimes = new Map<string, number>();
  // One round at a time: a read that overlapped a write could return a row that is already finished.
  private readonly rounds = new Batcher(() => this.round());
  private expiryAt = 0;
  private surveyAt = 0;
  private stop: (() => Promise<void>) | undefined;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly lanes: Lanes,
    private readonly rows: TakenRows,
    private readonly settler: Settler,
    notifications: Notifications,
  ) {
    notifications.on('backlog', (endpointId) => this.wake(endpointId, 0));
    rows.onChange = (endpointId, dueAt) =>
      dueAt === undefined ? this.wake(endpointId, Infinity) : this.expect(endpointId, dueAt);
  }

  onModuleInit(): void {
    this.settings.onChange(() => (this.surveyAt = 0));
    this.stop = repeat('drain the backlog', TICK_MS, () => this.rounds.add());
  }

  async onModuleDestroy(): Promise<void> {
    await this.stop?.();
  }

  /** Resolves once all that is finished so far is written. */
  flush(): Promise<void> {
    return this.rounds.add();
  }

  private expect(endpointId: string, dueAt: number): void {
    if (dueAt < (this.dueTimes.get(endpointId) ?? Infinity)) this.dueTimes.set(endpointId, dueAt);
  }

  private wake(endpointId: string, dueAt: number): void {
    this.expect(endpointId, dueAt);
    if (this.settings.reachable)
      this.rounds
        .add()
        .catch((error: unknown) => log.debug({ error: describeError(error) }, 'a round of the backlog failed'));
  }

  private async round(): Promise<void> {
    for (const [endpointId, dueAt] of await this.rows.write()) this.expect(endpointId, dueAt);
    if (!this.ownership.active || !this.settings.reachable) return;
    if (Date.now() >= this.surveyAt) await this.survey();
    await this.feed();
  }

  private async survey(): Promise<void> {
    this.surveyAt = Date.now() + SURVEY_MS;
    await unparkRows(this.database);
    const backlogs = (await readDueTimes(this.database)).filter(({ endpoint_id }) => this.ownership.owns(endpoint_id));
    for (const { endpoint_id, due_at } of backlogs)
      this.expect(endpoint_id, this.settings.endpoints.get(endpoint_id)?.deleted_at ? 0 : due_at);
    if (backlogs.length === 0 || Date.now() < this.expiryAt) return;
    const expired = await takeExpired(
      this.database,
      backlogs.map(({ endpoint_id }) => endpoint_id),
      [...this.rows.places],
    );
    if (expired.length === 0) this.expiryAt = Date.now() + EXPIRY_MS;
    for (const job of this.claim(expired))
      this.settler.settle(job, { status: 'failed', reason: 'expired', at: Date.now() });
  }

  private async feed(): Promise<void> {
    const wishes = this.wishes(Date.now());
    if (wishes.length === 0) return;
    for (const { endpoint_id } of wishes) this.dueTimes.delete(endpoint_id);
    // A pause or a new URL that the API has answered for must count for the rows that are read now.
    const [taken] = await Promise.all([takeDue(this.database, wishes, [...this.rows.places]), this.settings.confirm()]);
    for (const { job } of taken) this.expect(job.delivery.endpoint_id, 0);
    this.lanes.add(this.claim(taken));
  }

  private wishes(now: number): Wish[] {
    const wishes = [];
    for (const [endpoint_id, dueAt] of this.dueTimes) {
      if (dueAt > now) continue;
      const lane = this.ownership.owns(endpoint_id) ? this.lanes.of(endpoint_id) : undefined;
      if (lane?.endpoint.deleted_at) wishes.push({ endpoint_id, rows: 1000, due_by: null });
      // The next survey brings back an endpoint that can take its rows again.
      else if (!lane || this.lanes.switchedOff(lane)) this.dueTimes.delete(endpoint_id);
      else if (this.lanes.hasRoom) wishes.push({ endpoint_id, rows: lane.appetite(now), due_by: now });
    }
    return wishes.filter(({ rows }) => rows > 0);
  }

  /** Gives the jobs that are still to be done. */
  private claim(taken: Taken[]) {
    return taken.flatMap(({ job, superseded }) => {
      if (!this.ownership.owns(job.delivery.endpoint_id)) return [];
      this.rows.places.add(job.origin.place);
      if (superseded) this.rows.remove(job);
      return superseded ? [] : job;
    });
  }
}
