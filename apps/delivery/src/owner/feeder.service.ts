import { Injectable } from '@nestjs/common';
import { groupBy } from '#contracts';
import { Database, Settings } from '#database';
import { RowWriter } from '../backlog/row-writer.service.js';
import { takeDue, type FetchRequest, type TakenRow } from '../backlog/taking.repository.js';
import type { Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { Dispatcher } from '../lanes/dispatcher.service.js';
import type { Lane } from '../lanes/lane.js';
import { Lanes } from '../lanes/lanes.service.js';
import type { LatencyClass } from '../lanes/responsiveness.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Settler } from '../settling/settler.service.js';
import { DueTimes } from './due-times.js';

/** The rows that one query may look at, divided among its endpoints. */
const ROWS_PER_FETCH = 4000;
/** The limits of one fetch for untried endpoints, and again for slow ones. Endpoints beyond them are deferred. */
const NOT_PROMPT = { endpoints: 50, rows: 500 };
/** The tighter limits that hold while lanes already wait for room in flight. */
const WHILE_SLOW_LANES_WAIT = { endpoints: 5, rows: 10 };
/** How often slow and deferred endpoints are fetched for. */
const DEFERRED_MS = 100;
/** What was held just before a pause ended may be on its way to the backlog for this long. */
const HOLDING_MS = 300;

/** The oldest rows of a store that was paused are not due until they are reviewed under the settings that resumed it. */
const awaitsReview = ({ resumed }: Lane, reviewedVersion: number): boolean =>
  resumed !== undefined && reviewedVersion < resumed.settingsVersion;

/** A lane that has not even started its first task has no use for rows soon. */
function latencyClassForFetch(lane: Lane, now: number): LatencyClass {
  const latencyClass = lane.latencyClass(now);
  return latencyClass === 'untried' && lane.queue.length > 0 ? 'slow' : latencyClass;
}

/** Feeds the backlog to the lanes of the endpoints that this process owns, at each one's pace. */
@Injectable()
export class Feeder {
  private readonly dueTimes = new DueTimes();
  private deferredAt = 0;

  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly earlierOwners: EarlierOwners,
    private readonly tasks: OpenTasks,
    private readonly lanes: Lanes,
    private readonly dispatcher: Dispatcher,
    private readonly settler: Settler,
    rows: RowWriter,
  ) {
    rows.onPromotion((endpointId) => this.expect(endpointId, 0));
    // A row that was behind may have been promoted while it was open, and no fetch could take it then.
    tasks.onClose(({ row, state, endpointId }) => {
      if (row && (state.name === 'waiting' || state.name === 'behind')) this.expect(endpointId, state.dueAt ?? 0);
    });
  }

  /** Notes that an endpoint may have a due row from `dueAt` on. */
  expect(endpointId: string, dueAt: number): void {
    this.dueTimes.expect(endpointId, dueAt);
  }

  /**
   * Fetches due rows once. `review` has the version of the settings that the backlog was last reviewed under, and
   * whether that review is complete. Gives true if the fetch was truncated or dropped, so that another should follow.
   */
  async feed(review: { version: number; complete: boolean }): Promise<boolean> {
    const now = Date.now();
    const askedAt = performance.now();
    for (const lane of this.dispatcher.resuming) {
      const { id } = lane.endpoint;
      if (!this.ownership.owns(id) || this.dispatcher.endpointHoldReason(lane) || lane.breaker.isOpen)
        this.dispatcher.finishResuming(lane);
      else this.expect(id, 0);
    }
    const requests = this.settler.full ? [] : this.requests(now, review.version);
    if (requests.length === 0) return false;
    for (const { endpoint_id } of requests) this.dueTimes.forget(endpoint_id);
    const taken = await takeDue(this.database.prepared, this.tasks, requests, now);
    if (this.earlierOwners.hasLeaseLapsedSince(askedAt)) {
      for (const { endpoint_id } of requests) this.expect(endpoint_id, 0);
      return true;
    }
    // A pause or a new URL that the API has answered for must count for the rows that were read.
    if (taken[0] && taken[0].settingsVersion !== this.settings.version) await this.settings.confirm();
    const truncated = taken[0]?.truncated ?? false;
    this.expectMore(requests, taken, truncated);
    // A pause can end while rows are read. They are then left in the backlog, since older ones may have been set aside.
    const inTurn = taken.filter(({ task }) => !awaitsReview(this.lanes.of(task.endpointId)!, review.version));
    this.lanes.add(inTurn.flatMap((row) => this.claim(row)));
    if (review.complete) this.finishResuming(requests, taken, now);
    return truncated;
  }

  private requests(now: number, reviewedVersion: number): FetchRequest[] {
    // Rows for which there is no room in flight would only be put back, and fetched again.
    const slow = this.dispatcher.capacity.slowLanesWait ? WHILE_SLOW_LANES_WAIT : NOT_PROMPT;
    const requests: Record<LatencyClass, FetchRequest[]> = { prompt: [], untried: [], slow: [] };
    const withDeferred = now >= this.deferredAt;
    if (withDeferred) this.deferredAt = now + DEFERRED_MS;
    const untried = withDeferred && this.dispatcher.capacity.untriedLanesWait ? slow : NOT_PROMPT;
    const limits = { prompt: Infinity, untried: untried.endpoints, slow: withDeferred ? slow.endpoints : 0 };
    for (const endpoint_id of this.dueTimes.dueBy(now, withDeferred)) {
      const lane = this.lanes.of(endpoint_id);
      const latencyClass = lane ? latencyClassForFetch(lane, now) : 'prompt';
      if (requests[latencyClass].length >= limits[latencyClass]) this.dueTimes.defer(endpoint_id);
      // The next survey brings back an endpoint that can take its rows again.
      else if (!lane || this.dispatcher.endpointHoldReason(lane) || !this.ownership.owns(endpoint_id))
        this.dueTimes.forget(endpoint_id);
      else if (!awaitsReview(lane, reviewedVersion) && !this.earlierOwners.haveUnleased(endpoint_id)) {
        const rows = this.lanes.underMemoryPressure && lane.queue.fromBacklog > 0 ? 0 : lane.rowsToFetch(now);
        if (rows > 0) requests[latencyClass].push({ endpoint_id, rows });
      }
    }
    const sharing = (some: FetchRequest[], total: number) =>
      some.map(({ endpoint_id, rows }) => ({ endpoint_id, rows: Math.min(rows, Math.ceil(total / some.length)) }));
    return [
      ...sharing(requests.prompt, ROWS_PER_FETCH),
      ...sharing(requests.untried, NOT_PROMPT.rows),
      ...sharing(requests.slow, slow.rows),
    ];
  }

  /** An endpoint may have further rows if it got all it asked for, or the fetch was truncated. Those left out then come first. */
  private expectMore(requests: readonly FetchRequest[], taken: readonly TakenRow[], truncated: boolean): void {
    const served = groupBy(taken, ({ task }) => task.endpointId);
    if (truncated) for (const { endpoint_id } of requests) if (!served.has(endpoint_id)) this.expect(endpoint_id, 0);
    for (const { endpoint_id, rows } of requests)
      if (truncated || served.get(endpoint_id)?.length === rows) this.expect(endpoint_id, 0);
  }

  /** Gives the task unless the log shows that it is no longer to be sent. */
  private claim({ task, loggedSequence }: TakenRow): Task[] {
    if (!this.ownership.owns(task.endpointId)) return [];
    this.tasks.open(task);
    this.settler.advance(task, { type: 'log_read', sequence: loggedSequence, at: task.queuedAt });
    if (task.state.name === 'waiting') return [task];
    this.settler.finish(task);
    return [];
  }

  /** A lane has caught up once a fetch brings nothing from before the end of its pause. */
  private finishResuming(requests: readonly FetchRequest[], taken: readonly TakenRow[], fetchedAt: number): void {
    if (this.dispatcher.resuming.size === 0) return;
    for (const { endpoint_id } of requests) {
      const lane = this.lanes.of(endpoint_id)!;
      const resumedAt = lane.resumed?.at;
      if (resumedAt === undefined || fetchedAt < resumedAt + HOLDING_MS) continue;
      const own = taken.filter(({ task }) => task.endpointId === endpoint_id);
      const wasLeftOut = own.length === 0 && taken[0]?.truncated;
      if (!wasLeftOut && own.every(({ task }) => task.event.accepted_at > resumedAt))
        this.dispatcher.finishResuming(lane);
    }
  }
}
