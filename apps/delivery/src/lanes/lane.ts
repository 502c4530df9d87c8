import type { Endpoint, HoldReason } from '#contracts';
import { BATCH_FRAME_BYTES } from '../sending/request.js';
import { Breaker } from './breaker.js';
import type { JobQueue } from './job-queue.js';
import { bytesOf, isFromBacklog, type Job } from './job.js';

/** Work that has waited this long on its endpoint leaves memory for the backlog. */
export const OVERFLOW_MS = 2000;
/** So that a receiver that hangs on large bodies cannot hold much memory. */
const IN_FLIGHT_BYTES = 8 << 20;
/** Timers fire late. A rate limit may catch up this much, and no more. */
const RATE_SLACK_MS = 20;
const MOST_FROM_BACKLOG = 2000;
/** How long the smaller batches that a 413 asked for are kept. */
const SHRUNK_MS = 60_000;

export interface LaneOutlet {
  /** Makes one request. Calls {@link Lane.finished} when it is over, and never rejects. */
  send(lane: Lane, jobs: Job[]): Promise<void>;
  hold(job: Job, reason: HoldReason): void;
  /** Why a job may not be sent now, whatever the state of its lane. */
  stoppedBy(lane: Lane, job: Job): HoldReason | undefined;
}

/** One endpoint's waiting jobs, and its limits. It alone decides what is sent to that endpoint, and when. */
export class Lane {
  breaker = new Breaker();
  inFlight = 0;
  private inFlightBytes = 0;
  private nextSendAt = 0;
  private timer: { handle: NodeJS.Timeout; at: number } | undefined;
  private shrunk = { events: Infinity, until: 0 };
  private sent = { second: 0, now: 0, before: 0 };

  constructor(
    public endpoint: Endpoint,
    readonly queue: JobQueue,
    private readonly outlet: LaneOutlet,
  ) {}

  /** Queues a job. Call {@link pump} after the last of a batch. */
  add(job: Job): void {
    if (job.delivery.test) return this.start([job]);
    const isProbe = this.queue.length + this.inFlight < this.breaker.allowance(job.queuedAt);
    const reason = this.outlet.stoppedBy(this, job) ?? (this.breaker.isOpen && !isProbe ? 'breaker_open' : undefined);
    if (reason) this.outlet.hold(job, reason);
    else this.queue.push(job);
  }

  /** Sends what the limits allow. */
  pump(now: number): void {
    const { max_concurrency, rate_limit_per_second: rate } = this.endpoint;
    const limit = Math.min(max_concurrency, this.breaker.allowance(now));
    while (this.queue.length > 0 && this.inFlight < limit && this.inFlightBytes < IN_FLIGHT_BYTES) {
      const readyAt = Math.max(rate ? this.nextSendAt : 0, this.batchReadyAt(now));
      if (readyAt > now) return this.pumpAt(readyAt, now);
      if (rate) this.nextSendAt = Math.max(this.nextSendAt, now - RATE_SLACK_MS) + 1000 / rate;
      const jobs = this.takeBatch(now);
      this.countSent(jobs.length, now);
      this.start(jobs);
    }
  }

  finished(jobs: readonly Job[], now: number): void {
    this.inFlight--;
    for (const job of jobs) this.inFlightBytes -= bytesOf(job);
    if (this.breaker.isOpen) this.holdAll('breaker_open');
    this.pump(now);
  }

  /** The receiver found this batch too large: send it again in halves. */
  split(jobs: Job[], now: number): void {
    this.shrunk = { events: Math.min(this.batchEvents(now), Math.ceil(jobs.length / 2)), until: now + SHRUNK_MS };
    this.queue.restore(jobs);
    this.review();
  }

  /** Looks at the waiting jobs again, after a change of settings. */
  review(): void {
    for (const job of [...this.queue.takeOlder(Infinity)]) this.add(job);
  }

  overflow(now: number): void {
    for (const job of this.queue.takeOlder(now - OVERFLOW_MS - (this.endpoint.batch?.max_wait_ms ?? 0)))
      this.outlet.hold(job, 'overflow');
  }

  holdAll(reason: HoldReason): void {
    while (this.queue.length > 0) this.outlet.hold(this.queue.shift(), reason);
  }

  /** How many rows to take from the backlog now: enough to stay busy, few enough to be sent within a second. */
  appetite(now: number): number {
    const { max_concurrency, rate_limit_per_second: rate } = this.endpoint;
    if (this.breaker.isOpen) return Math.max(0, this.breaker.allowance(now) - this.inFlight - this.queue.length);
    const requests = Math.min(max_concurrency, this.breaker.allowance(now), Math.ceil(rate ?? Infinity));
    const target = Math.min(MOST_FROM_BACKLOG, Math.max(requests * this.batchEvents(now), this.recentlySent(now) >> 1));
    return this.queue.fromBacklog > target / 2 ? 0 : target - this.queue.fromBacklog;
  }

  /** Jobs sent in about the last second. */
  recentlySent(now: number): number {
    this.countSent(0, now);
    return Math.max(this.sent.now, this.sent.before);
  }

  private start(jobs: Job[]): void {
    this.inFlight++;
    for (const job of jobs) this.inFlightBytes += bytesOf(job);
    void this.outlet.send(this, jobs);
  }

  private batchEvents(now: number): number {
    return Math.min(this.endpoint.batch?.max_events ?? 1, now < this.shrunk.until ? this.shrunk.events : Infinity);
  }

  private batchReadyAt(now: number): number {
    const { batch } = this.endpoint;
    if (!batch || this.queue.length >= this.batchEvents(now) || this.queue.bytes >= batch.max_bytes) return 0;
    const first = this.queue.next!;
    // A job from the backlog has done its waiting there.
    return (
      (isFromBacklog(first) ? Math.min(first.queuedAt, first.delivery.event.accepted_at) : first.queuedAt) +
      batch.max_wait_ms
    );
  }

  private takeBatch(now: number): Job[] {
    const jobs = [this.queue.shift()];
    const { batch } = this.endpoint;
    if (!batch) return jobs;
    let room = batch.max_bytes - BATCH_FRAME_BYTES - jobs[0]!.delivery.event.body.length;
    while (
      jobs.length < this.batchEvents(now) &&
      this.queue.next &&
      (room -= this.queue.next.delivery.event.body.length + 1) >= 0
    )
      jobs.push(this.queue.shift());
    return jobs;
  }

  private countSent(jobs: number, now: number): void {
    const second = Math.floor(now / 1000);
    if (second !== this.sent.second)
      this.sent = { second, now: 0, before: second === this.sent.second + 1 ? this.sent.now : 0 };
    this.sent.now += jobs;
  }

  private pumpAt(at: number, now: number): void {
    if (this.timer && this.timer.at <= at) return;
    clearTimeout(this.timer?.handle);
    const fire = () => {
      this.timer = undefined;
      this.pump(Date.now());
    };
    this.timer = { at, handle: setTimeout(fire, Math.ceil(at - now)).unref() };
  }
}
