import { Inject, Injectable } from '@nestjs/common';
import type { Endpoint } from '#contracts';
import { Database } from '#database';
import { Batcher, CONFIG, log, keepTrying, type Config } from '#runtime';
import type { ResponseClass } from '../state/rules.js';
import { Breaker } from './breaker.js';
import { afterFailure, type FailureStreak } from './failure-streak.js';
import { disableEndpoint, readFailing, writeHealth, type DisabledReason } from './health.repository.js';

const WRITE_MS = 200;
/** The time of the last failure is stored this many times in the span that disables an endpoint. */
const WRITES_PER_STREAK = 100;

/** The part of a lane that is judged. */
interface Lane {
  endpoint: Endpoint;
  breaker: Breaker;
}

/** Judges endpoints by their answers. It acts at once in memory, and tells Postgres when that can be reached. */
@Injectable()
export class Health {
  private readonly streaks = new Map<string, FailureStreak>();
  /** The endpoints that this process has disabled, each with its `enabled_at`, so that enabling it again counts. */
  private readonly disabled = new Map<string, number>();
  private readonly changed = new Set<Lane>();
  private readonly writes = new Batcher(
    () => keepTrying('store the health of endpoints', () => this.write()),
    WRITE_MS,
  );
  private readonly disablings = new Batcher<[Endpoint, DisabledReason]>(async (all) => {
    for (const [{ id, enabled_at }, reason] of all)
      await keepTrying('disable an endpoint', () => disableEndpoint(this.database, id, enabled_at, reason));
  });

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
  ) {}

  isDisabled({ id, enabled_at }: Endpoint): boolean {
    return this.disabled.get(id) === enabled_at.getTime();
  }

  isFailing(endpointId: string): boolean {
    return this.streaks.has(endpointId);
  }

  record(lane: Lane, eventId: string, responseClass: ResponseClass, now: number): void {
    const { breaker, endpoint } = lane;
    const wasOpen = breaker.isOpen;
    if (responseClass === 'retryable') breaker.failedRetryably(eventId, now);
    else breaker.answered(now);
    if (wasOpen !== breaker.isOpen) {
      log.warn({ endpoint_id: endpoint.id }, wasOpen ? 'the breaker closed' : 'the breaker opened');
      this.store(lane);
    }
    if (responseClass !== 'delivered') this.recordFailure(lane, responseClass, now);
    else if (this.streaks.delete(endpoint.id)) this.store(lane);
  }

  reset(lane: Lane): void {
    lane.breaker = new Breaker();
    this.streaks.delete(lane.endpoint.id);
    this.disabled.delete(lane.endpoint.id);
    this.store(lane);
  }

  /** Takes over what the last owner knew. Without Postgres, what this process knows has to do. */
  async restore(laneOf: (endpointId: string) => Lane | undefined): Promise<void> {
    const rows = await readFailing(this.database).catch(() => undefined);
    if (!rows) return;
    const fresh = new Set([...this.changed].map(({ endpoint }) => endpoint.id));
    for (const id of this.streaks.keys()) if (!fresh.has(id)) this.streaks.delete(id);
    for (const { endpoint_id, failing_since, last_failed_at, breaker_open } of rows) {
      const lane = laneOf(endpoint_id);
      if (!lane) continue;
      this.streaks.set(endpoint_id, { since: failing_since!, lastAt: last_failed_at! });
      if (breaker_open && !lane.breaker.isOpen) lane.breaker.open(Date.now());
    }
  }

  async flush(): Promise<void> {
    await Promise.all([this.writes.idle(), this.disablings.idle()]);
  }

  private recordFailure(lane: Lane, responseClass: ResponseClass, now: number): void {
    const { endpoint } = lane;
    const disableAfterMs = this.config.disableAfterSeconds * 1000;
    const before = this.streaks.get(endpoint.id);
    const streak = afterFailure(before, now, disableAfterMs);
    this.streaks.set(endpoint.id, streak);
    const periodOf = (time: number) => Math.floor((time * WRITES_PER_STREAK) / disableAfterMs);
    if (!before || periodOf(before.lastAt) !== periodOf(now)) this.store(lane);
    if (responseClass === 'gone') this.disable(endpoint, 'gone');
    else if (now - streak.since >= disableAfterMs) this.disable(endpoint, 'failing');
  }

  private disable(endpoint: Endpoint, reason: DisabledReason): void {
    if (this.isDisabled(endpoint)) return;
    this.disabled.set(endpoint.id, endpoint.enabled_at.getTime());
    log.warn({ endpoint_id: endpoint.id, reason }, 'disabled an endpoint');
    void this.disablings.add([endpoint, reason]);
  }

  private store(lane: Lane): void {
    if (!this.changed.has(lane)) void this.writes.add();
    this.changed.add(lane);
  }

  private async write(): Promise<void> {
    const lanes = [...this.changed];
    this.changed.clear();
    const rows = lanes.map(({ endpoint: { id }, breaker }) => ({
      endpoint_id: id,
      failing_since: this.streaks.get(id)?.since ?? null,
      last_failed_at: this.streaks.get(id)?.lastAt ?? null,
      breaker_open: breaker.isOpen,
    }));
    await writeHealth(this.database, rows).catch((error: unknown) => {
      for (const lane of lanes) this.changed.add(lane);
      throw error;
    });
  }
}
