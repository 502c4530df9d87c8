import { Injectable } from '@nestjs/common';
import { Database, Settings } from '#database';
import type { BacklogJob } from '../lanes/job.js';
import type { Outcome } from '../sending/outcome.js';
import { finishRows, PARKED_MS, type Finish } from './finishing.repository.js';

/**
 * The rows of the backlog that this process is working on. They need no lease in Postgres: only the owner of an
 * endpoint's partition takes its rows, and a row stays as it is until its outcome is durable.
 */
@Injectable()
export class TakenRows {
  /** Called when there is something to write, or a row to take again. */
  onChange: (endpointId: string, dueAt?: number) => void = () => undefined;
  readonly places = new Set<number>();
  private finishes: Finish[] = [];

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  finish(job: BacklogJob, outcome: Outcome): void {
    const { ordered, endpoint_id, event } = job.delivery;
    if (outcome.status === 'retrying') return this.end(job, outcome.dueAt);
    if (outcome.status === 'held') return this.end(job, event.accepted_at);
    const blocks =
      outcome.status === 'failed' &&
      outcome.reason !== 'expired' &&
      ordered &&
      this.settings.endpoints.get(endpoint_id)?.ordering_on_failure === 'wait';
    this.end(job, blocks ? Infinity : undefined);
  }

  remove(job: BacklogJob): void {
    this.end(job, undefined);
  }

  /** Leaves a row that was not sent to wait on. */
  putBack(job: BacklogJob): void {
    const { delivery, origin } = job;
    if (this.settings.stores.get(delivery.event.store_id)?.paused) return this.end(job, PARKED_MS);
    if (delivery.sequence !== origin.sequence) return this.end(job, delivery.event.accepted_at);
    this.places.delete(origin.place);
    this.onChange(delivery.endpoint_id, 0);
  }

  /** Writes what became of the finished rows. Gives, for each, when its endpoint should look at the backlog again. */
  async write(): Promise<[endpointId: string, dueAt: number][]> {
    const finishes = this.finishes.slice();
    if (finishes.length === 0) return [];
    await finishRows(this.database, finishes);
    this.finishes = this.finishes.slice(finishes.length);
    return finishes.map(({ job: { delivery, origin }, dueAt }) => {
      this.places.delete(origin.place);
      return [delivery.endpoint_id, dueAt ?? (delivery.ordered ? 0 : Infinity)];
    });
  }

  private end(job: BacklogJob, dueAt: number | undefined): void {
    this.finishes.push({ job, dueAt });
    this.onChange(job.delivery.endpoint_id);
  }
}
