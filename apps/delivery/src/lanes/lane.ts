import type { Endpoint, HoldReason } from '#contracts';
import { Breaker } from '../health/breaker.js';
import { bytesOf, type Job } from '../jobs/job.js';
import { Batching } from './batching.js';
import type { JobQueue } from './job-queue.js';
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
  send(lane: Lane, jobs: Job[], latencyClass: LatencyClass): Promise<void>;
  hold(job: Job, reason: HoldReason): void;
  /** Why a job may not be sent now, whatever the state of its lane. */
  holdReason(lane: Lane, job: Job): HoldReason | undefined;
  /** The endpoint's requests that an earlier owner still has in flight. */
  requestsElsewhere(lane: Lane): number;
}

/** One endpoint's waiting jobs, and its limits. It alone decides what is sent to that endpoint, and when. */
export class Lane {
  breaker = new Breaker();
  inFlight = 0;
  /** Set from the end of a pause until what was held before then has been fetched. New jobs wait meanwhile. */
  resumed: { at: number; settingsVersion: number } | undefined;
  readonly pacing = new Pacing(() => this.pump(Date.now()));
  private readonly batching = new Batching();
  private inFlightBytes = 0;

  constructor(
    public endpoint: Endpoint,
    readonly queue: JobQueue,
    readonly responsiveness: Responsiveness,
    private readonly dispatcher: LaneDispatcher,
  ) {}

  latencyClass(now: number): LatencyClass {
    return this.responsiveness.latencyClass(this.inFlight, now);
  }

  /** Queues a job. Call {@link pump} after the last of a batch. */
  add(job: Job): void {
    if (job.state.test) return this.start([job], job.queuedAt);
    const isProbe = this.queue.length + this.inFlight < this.breaker.allowance(job.queuedAt);
    const reason =
      this.dispatcher.holdReason(this, job) ?? (this.breaker.isOpen && !isProbe ? 'breaker_open' : undefined);
    if (reason) this.dispatcher.hold(job, reason);
    else this.queue.push(job);
  }

  /** Sends what the limits allow. */
  pump(now: number): void {
    const { batch, rate_limit_per_second: rate } = this.endpoint;
    const limit = this.concurrency(now);
    while (this.sendable > 0 && this.inFlight < limit && this.inFlightBytes < IN_FLIGHT_BYTES) {
      const readyAt = Math.max(this.pacing.readyAt(rate), this.batching.readyAt(batch, this.queue, now));
      if (readyAt > now) return this.pacing.wakeAt(readyAt, now);
      if (!this.dispatcher.admits(this, now)) return;
      const jobs = this.batching.take(batch, this.queue, this.sendable, now);
      this.pacing.sent(rate, jobs.length, now);
      this.start(jobs, now);
    }
  }

  finished(bytes: number, now: number): void {
    this.inFlight--;
    this.inFlightBytes -= bytes;
    if (this.breaker.isOpen) this.holdAll('breaker_open');
    this.pump(now);
  }

  /** A batch was too large for the receiver or for `max_bytes`: these of its jobs go again, in batches half as long. */
  split(jobs: Job[], now: number, batchLength = jobs.length): void {
    this.batching.shrink(this.endpoint.batch, batchLength, now);
    this.queue.restore(jobs);
    this.recheck();
  }

  /** Looks at the waiting jobs again, after a change of settings or a command. */
  recheck(): void {
    for (const job of [...this.queue.takeOlder(Infinity)]) if (!job.settled) this.add(job);
  }

  /** Moves the jobs that have waited too long to the backlog. */
  overflow(now: number): void {
    // Thousands of lanes are asked ten times a second, so the usual answer must be quick.
    if (this.queue.oldestAt >= now - OVERFLOW_MS) return;
    for (const job of this.queue.takeOlder(now - OVERFLOW_MS - (this.endpoint.batch?.max_wait_ms ?? 0)))
      this.dispatcher.hold(job, 'overflow');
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

  /** How many further jobs are likely to have ended within `ms`. None while the queue is slow to move. */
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

  private start(jobs: Job[], now: number): void {
    const latencyClass = this.latencyClass(now);
    this.responsiveness.started(this.inFlight++, now);
    for (const job of jobs) this.inFlightBytes += bytesOf(job);
    void this.dispatcher.send(this, jobs, latencyClass);
  }
}
