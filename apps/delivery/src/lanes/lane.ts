import type { Endpoint, HoldReason } from '#contracts';
import { Breaker } from '../health/breaker.js';
import { bytesOf, type Task } from '../tasks/task.js';
import { Batching } from './batching.js';
import type { TaskQueue } from './task-queue.js';
import { Pacing } from './pacing.js';
import type { Responsiveness, LatencyClass } from './responsiveness.js';

/** Work that has waited this long on its endpoint leaves memory for the backlog. */
const OVERFLOW_MS = 2000;
/** So that one receiver that hangs on large bodies cannot hold much memory. */
const IN_FLIGHT_BYTES = 8 << 20;
const MOST_FROM_BACKLOG = { rows: 2000, bytes: 4 << 20 };

export interface LaneDispatcher {
  /** Whether the process can afford another request of this lane. If not, it pumps the lane again later. */
  admits(lane: Lane, now: number): boolean;
  /** Makes one request. Calls {@link Lane.finished} when it is over, and never rejects. */
  send(lane: Lane, tasks: Task[], latencyClass: LatencyClass): Promise<void>;
  hold(task: Task, reason: HoldReason): void;
  /** Why a task may not be sent now, whatever the state of its lane. */
  holdReason(lane: Lane, task: Task): HoldReason | undefined;
  /** The endpoint's requests that an earlier owner still has in flight. */
  requestsElsewhere(lane: Lane): number;
}

/** One endpoint's waiting tasks, and its limits. It alone decides what is sent to that endpoint, and when. */
export class Lane {
  breaker = new Breaker();
  inFlight = 0;
  /** Set from the end of a pause until what was held before then has been fetched. New tasks wait meanwhile. */
  resumed: { at: number; settingsVersion: number } | undefined;
  readonly pacing = new Pacing(() => this.pump(Date.now()));
  private readonly batching = new Batching();
  private inFlightBytes = 0;

  constructor(
    public endpoint: Endpoint,
    readonly queue: TaskQueue,
    readonly responsiveness: Responsiveness,
    private readonly dispatcher: LaneDispatcher,
  ) {}

  latencyClass(now: number): LatencyClass {
    return this.responsiveness.latencyClass(this.inFlight, now);
  }

  /** Queues a task. Call {@link pump} after the last of a batch. */
  add(task: Task): void {
    if (task.state.test) return this.start([task], task.queuedAt);
    const isProbe = this.queue.length + this.inFlight < this.breaker.allowance(task.queuedAt);
    const reason =
      this.dispatcher.holdReason(this, task) ?? (this.breaker.isOpen && !isProbe ? 'breaker_open' : undefined);
    if (reason) this.dispatcher.hold(task, reason);
    else this.queue.push(task);
  }

  /** Sends what the limits allow. */
  pump(now: number): void {
    const { batch, rate_limit_per_second: rate } = this.endpoint;
    const limit = this.concurrency(now);
    while (this.sendable > 0 && this.inFlight < limit && this.inFlightBytes < IN_FLIGHT_BYTES) {
      const readyAt = Math.max(this.pacing.readyAt(rate), this.batching.readyAt(batch, this.queue, now));
      if (readyAt > now) return this.pacing.wakeAt(readyAt, now);
      if (!this.dispatcher.admits(this, now)) return;
      const tasks = this.batching.take(batch, this.queue, this.sendable, now);
      this.pacing.sent(rate, tasks.length, now);
      this.start(tasks, now);
    }
  }

  finished(bytes: number, now: number): void {
    this.inFlight--;
    this.inFlightBytes -= bytes;
    if (this.breaker.isOpen) this.holdAll('breaker_open');
    this.pump(now);
  }

  /** A batch was too large for the receiver or for `max_bytes`: these of its tasks go again, in batches half as long. */
  split(tasks: Task[], now: number, batchLength = tasks.length): void {
    this.batching.shrink(this.endpoint.batch, batchLength, now);
    this.queue.restore(tasks);
    this.recheck();
  }

  /** Looks at the waiting tasks again, after a change of settings or a command. */
  recheck(): void {
    for (const task of [...this.queue.takeOlder(Infinity)]) if (!task.settled) this.add(task);
  }

  /** Moves the tasks that have waited too long to the backlog. */
  overflow(now: number): void {
    // Thousands of lanes are asked ten times a second, so the usual answer must be quick.
    if (this.queue.oldestAt >= now - OVERFLOW_MS) return;
    for (const task of this.queue.takeOlder(now - OVERFLOW_MS - (this.endpoint.batch?.max_wait_ms ?? 0)))
      this.dispatcher.hold(task, 'overflow');
  }

  holdAll(reason: HoldReason): void {
    while (this.queue.length > 0) this.dispatcher.hold(this.queue.shift(), reason);
  }

  /** How many rows to take from the backlog now: enough to stay busy, few enough to be sent within a second. */
  rowsToFetch(now: number): number {
    const { queue, endpoint } = this;
    if (this.breaker.isOpen) return Math.max(0, this.breaker.allowance(now) - this.inFlight - queue.length);
    if (queue.bytesFromBacklog >= Math.max(MOST_FROM_BACKLOG.bytes, endpoint.batch?.max_bytes ?? 0)) return 0;
    const prompt = this.latencyClass(now) === 'prompt';
    if (!prompt && this.inFlightBytes >= IN_FLIGHT_BYTES) return 0;
    // Rows that are fetched ahead for a slow receiver would only be put back, and fetched again.
    const slots = this.concurrency(now) - (prompt ? 0 : this.inFlight);
    const requests = Math.min(slots, Math.ceil(endpoint.rate_limit_per_second ?? Infinity));
    const wanted = requests * this.batching.maxEvents(endpoint.batch, now);
    const target = Math.min(MOST_FROM_BACKLOG.rows, Math.max(wanted, prompt ? this.pacing.recentlySent(now) >> 1 : 0));
    return queue.fromBacklog > target / 2 ? 0 : target - queue.fromBacklog;
  }

  /** How many further tasks are likely to have ended within `ms`. None while the queue is slow to move. */
  roomWithin(ms: number, now: number): number {
    const { queue, endpoint } = this;
    if (this.resumed || this.breaker.isOpen || this.latencyClass(now) !== 'prompt') return 0;
    if (queue.oldestAt < now - ms / 2) return 0;
    const turns = (ms - (endpoint.batch?.max_wait_ms ?? 0)) / Math.max(1, this.responsiveness.latencyMs);
    const byConcurrency = Math.floor(turns) * this.concurrency(now) - this.inFlight;
    const byRate = Math.floor(((endpoint.rate_limit_per_second ?? Infinity) * ms) / 1000);
    return Math.max(0, Math.min(byConcurrency, byRate) * this.batching.maxEvents(endpoint.batch, now) - queue.length);
  }

  private get sendable(): number {
    return this.resumed ? this.queue.fromBacklog : this.queue.length;
  }

  private concurrency(now: number): number {
    return Math.min(
      this.endpoint.max_concurrency - this.dispatcher.requestsElsewhere(this),
      this.breaker.allowance(now),
    );
  }

  private start(tasks: Task[], now: number): void {
    const latencyClass = this.latencyClass(now);
    this.responsiveness.started(this.inFlight++, now);
    for (const task of tasks) this.inFlightBytes += bytesOf(task);
    void this.dispatcher.send(this, tasks, latencyClass);
  }
}
