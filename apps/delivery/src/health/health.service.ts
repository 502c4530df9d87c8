import { Inject, Injectable } from '@nestjs/common';
import type { Endpoint } from '#contracts';
import { Database } from '#database';
import { Batcher, CONFIG, log, persist, type Config } from '#runtime';
import { Breaker } from '../lanes/breaker.js';
import type { Lane } from '../lanes/lane.js';
import type { Answer } from '../sending/outcome.js';
import { disableEndpoint, readFailing, writeHealth, type DisabledReason } from './health.repository.js';

const WRITE_MS = 200;

/** Judges endpoints by their answers. It acts at once in memory, and tells Postgres when that can be reached. */
@Injectable()
export class Health {
  private readonly failingSince = new Map<string, number>();
  /** Endpoints disabled here, with the `enabled_at` that this ends. */
  private readonly disabled = new Map<string, number>();
  private readonly changed = new Set<Lane>();
  private readonly writes = new Batcher(() => persist('store the health of endpoints', () => this.write()), WRITE_MS);
  private readonly disablings = new Batcher<[Endpoint, DisabledReason]>(async (all) => {
    for (const [{ id, enabled_at }, reason] of all)
      await persist('disable an endpoint', () => disableEndpoint(this.database, id, enabled_at, reason));
  });

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
  ) {}

  isDisabled({ id, enabled_at }: Endpoint): boolean {
    return this.disabled.get(id) === enabled_at.getTime();
  }

  record(lane: Lane, eventId: string, { verdict, endedAt: now }: Answer): void {
    const { breaker, endpoint } = lane;
    const wasOpen = breaker.isOpen;
    const since = this.failingSince.get(endpoint.id);
    if (verdict === 'retryable') breaker.failedRetryably(eventId, now);
    else breaker.answered(now);

    const failed = verdict !== 'delivered';
    if (!failed && since !== undefined) this.failingSince.delete(endpoint.id);
    if (failed && since === undefined) this.failingSince.set(endpoint.id, now);
    if (wasOpen !== breaker.isOpen)
      log.warn({ endpoint_id: endpoint.id }, wasOpen ? 'the breaker closed' : 'the breaker opened');
    if (wasOpen !== breaker.isOpen || failed === (since === undefined)) this.store(lane);

    if (verdict === 'gone') this.disable(endpoint, 'gone');
    else if (failed && now - (since ?? now) >= this.config.disableAfterSeconds * 1000)
      this.disable(endpoint, 'failing');
  }

  reset(lane: Lane): void {
    lane.breaker = new Breaker();
    this.failingSince.delete(lane.endpoint.id);
    this.disabled.delete(lane.endpoint.id);
    this.store(lane);
  }

  /** Takes over what the last owner knew. Without Postgres, what this process knows has to do. */
  async restore(laneOf: (endpointId: string) => Lane | undefined): Promise<void> {
    const rows = await readFailing(this.database).catch(() => undefined);
    if (!rows) return;
    const fresh = new Set([...this.changed].map(({ endpoint }) => endpoint.id));
    for (const id of this.failingSince.keys()) if (!fresh.has(id)) this.failingSince.delete(id);
    for (const { endpoint_id, failing_since, breaker_open } of rows) {
      const lane = laneOf(endpoint_id);
      if (!lane) continue;
      this.failingSince.set(endpoint_id, failing_since!);
      if (breaker_open && !lane.breaker.isOpen) lane.breaker.open(Date.now());
    }
  }

  async flush(): Promise<void> {
    await Promise.all([this.writes.idle(), this.disablings.idle()]);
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
      failing_since: this.failingSince.get(id) ?? null,
      breaker_open: breaker.isOpen,
    }));
    await writeHealth(this.database, rows).catch((error: unknown) => {
      for (const lane of lanes) this.changed.add(lane);
      throw error;
    });
  }
}
