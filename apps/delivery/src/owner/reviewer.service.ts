import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database, Settings, type StoredEventType } from '#database';
import type { EndpointBacklog } from '../backlog/survey.repository.js';
import {
  ROWS_PER_REVIEW,
  takeExpired,
  takeForReview,
  type ReviewRequest,
  type TakenRow,
} from '../backlog/taking.repository.js';
import type { Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Settler } from '../settling/settler.service.js';

const EXPIRY_MS = 10_000;

/** The backlogs of this process's endpoints. */
export interface Survey {
  backlogs: readonly EndpointBacklog[];
  /** When it began, on the clock of `performance.now()`. */
  startedAt: number;
}

/** A reason to try an endpoint's faulted rows again before their wait is over. */
interface FaultRetry {
  /** When it was asked for, on the clock of `performance.now()`. An earlier survey may lack the endpoint. */
  askedAt: number;
  /** The rows up to this place are done. */
  afterPlace: number;
}

/** Applies changed settings and expiry to the rows of the backlog, which no send would otherwise reach. */
@Injectable()
export class Reviewer implements OnModuleInit {
  /** Keyed by the endpoint's id. */
  private readonly faultRetries = new Map<string, FaultRetry>();
  private eventTypes = new Set<StoredEventType>();
  private expiryAt = 0;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly earlierOwners: EarlierOwners,
    private readonly tasks: OpenTasks,
    private readonly settler: Settler,
  ) {}

  onModuleInit(): void {
    this.eventTypes = new Set(this.settings.eventTypes.values());
    this.settings.onChange((endpoints) =>
      this.retryFaulted(this.catalogueHasChanged() ? this.settings.endpoints.keys() : endpoints.map(({ id }) => id)),
    );
  }

  /** What these endpoints hold for a fault of ours may have been mended, so it is tried again at the next review. */
  retryFaulted(endpointIds: Iterable<string>): void {
    const askedAt = performance.now();
    for (const id of endpointIds) this.faultRetries.set(id, { askedAt, afterPlace: 0 });
  }

  /** Reviews some rows of these backlogs, and says whether there may be more. */
  async reviewSome({ backlogs, startedAt }: Survey): Promise<boolean> {
    const askedAt = performance.now();
    const endpointIds = backlogs.map(({ endpoint_id }) => endpoint_id);
    const isExpiryDue = Date.now() >= this.expiryAt;
    const faultRetries = new Map(
      [...this.faultRetries].filter(([id, retry]) => retry.askedAt < startedAt && this.mayEndRows(id)),
    );
    if (endpointIds.length === 0) {
      this.forget(faultRetries);
      return false;
    }
    const requests = backlogs
      .filter(({ endpoint_id }) => this.mayEndRows(endpoint_id))
      .flatMap((one) => this.requestsFor(one, isExpiryDue, faultRetries.get(one.endpoint_id)));
    const taken = await takeForReview(this.database, this.tasks, requests, endpointIds);
    if (this.earlierOwners.hasLeaseLapsedSince(askedAt)) return this.reviewSome({ backlogs, startedAt });
    const rows = this.claim(taken);
    const more = rows.length === ROWS_PER_REVIEW;
    for (const row of rows) this.review(row);
    if (more) this.rememberProgress(faultRetries, rows);
    else this.forget(faultRetries);
    const moved = more && rows.some(({ task }) => task.state !== task.row!.state);
    if (!isExpiryDue || moved) return moved;
    return this.expireSome(endpointIds);
  }

  /** Ends some rows that have waited for too long, and says whether there may be more. */
  private async expireSome(endpointIds: readonly string[]): Promise<boolean> {
    const askedAt = performance.now();
    const taken = await takeExpired(
      this.database,
      this.tasks,
      endpointIds.filter((id) => this.mayEndRows(id)),
    );
    if (this.earlierOwners.hasLeaseLapsedSince(askedAt)) return true;
    const expired = this.claim(taken);
    for (const { task, loggedSequence } of expired) {
      this.readLog(task, loggedSequence);
      if (task.state.name === 'dead_letter') this.settler.finish(task);
      else this.settler.settle(task, { type: 'expired', at: Date.now() });
    }
    if (expired.length === 0) this.expiryAt = Date.now() + EXPIRY_MS;
    return expired.length > 0 && !this.settler.full;
  }

  /** A resumed store's rows are released whatever this says: none of them is in flight, and they go ahead of new ones. */
  private mayEndRows(endpointId: string): boolean {
    return !this.earlierOwners.haveUnleasedOrdered(endpointId);
  }

  /** Only narrows the search. What becomes of each row is for the transition to say. */
  private requestsFor(
    { endpoint_id, states }: EndpointBacklog,
    isExpiryDue: boolean,
    faultRetry: FaultRetry | undefined,
  ): ReviewRequest[] {
    const endpoint = this.settings.endpoints.get(endpoint_id);
    if (!endpoint) return [];
    if (endpoint.deleted_at) return [{ endpoint_id, rows: 'all' }];
    const ordered = endpoint.ordering === 'entity';
    const requests: ReviewRequest[] = [];
    for (const state of states) {
      const stillBlocks =
        ordered && (state === 'behind' || (state === 'dead_letter' && endpoint.ordering_on_failure === 'wait'));
      if (!stillBlocks) requests.push({ endpoint_id, rows: state });
      else if (state === 'dead_letter' && isExpiryDue) requests.push({ endpoint_id, rows: 'outdated_dead_letter' });
    }
    return faultRetry ? [...requests, { endpoint_id, rows: 'faulted', after_place: faultRetry.afterPlace }] : requests;
  }

  /** The settings replace the object of a version when it changes. */
  private catalogueHasChanged(): boolean {
    const before = this.eventTypes;
    this.eventTypes = new Set(this.settings.eventTypes.values());
    return before.size !== this.eventTypes.size || [...this.eventTypes].some((version) => !before.has(version));
  }

  private rememberProgress(faultRetries: ReadonlyMap<string, FaultRetry>, rows: readonly TakenRow[]): void {
    for (const { task } of rows) {
      const faultRetry = faultRetries.get(task.endpointId);
      if (faultRetry && task.row!.state.fault) faultRetry.afterPlace = Math.max(faultRetry.afterPlace, task.row!.place);
    }
  }

  /** A retry that was asked for again meanwhile stays. */
  private forget(done: ReadonlyMap<string, FaultRetry>): void {
    for (const [id, faultRetry] of done) if (this.faultRetries.get(id) === faultRetry) this.faultRetries.delete(id);
  }

  private review({ task, loggedSequence }: TakenRow): void {
    if (task.state.name === 'dead_letter') this.readLog(task, loggedSequence);
    this.settler.settle(task, { type: 'settings_changed', at: Date.now() });
  }

  private readLog(task: Task, sequence: number): void {
    this.settler.advance(task, { type: 'log_read', sequence, at: Date.now() });
  }

  private claim(rows: TakenRow[]): TakenRow[] {
    const owned = rows.filter(({ task }) => this.ownership.owns(task.endpointId));
    for (const { task } of owned) this.tasks.open(task);
    return owned;
  }
}
