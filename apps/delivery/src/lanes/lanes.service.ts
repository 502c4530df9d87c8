import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { covers, type Endpoint } from '#contracts';
import { Settings } from '#database';
import { Timers } from '#runtime';
import { Health } from '../health/health.service.js';
import { bytesOf, type Task } from '../tasks/task.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Dispatcher } from './dispatcher.service.js';
import { TaskQueue } from './task-queue.js';
import { Lane } from './lane.js';
import { Responsiveness } from './responsiveness.js';

/** What all lanes together may keep waiting in memory. */
const WAITING_BYTES = 64 << 20;
/** From here on, the tasks of slow endpoints go straight to the backlog. */
const SLOW_WAITING_BYTES = WAITING_BYTES / 2;
const TICK_MS = 100;
/** The tasks of an event with thousands of hanging endpoints all overflow at one moment, and would stall the thread. */
const OVERFLOW_PER_TICK = 500;

/** The lanes of this process. It keeps them in step with the settings, and bounds what waits in them. */
@Injectable()
export class Lanes implements OnModuleInit, OnApplicationShutdown {
  private readonly waiting = { bytes: 0 };
  private readonly lanes = new Map<string, Lane>();
  private paused = { installation: false, stores: [] as string[] };
  private readonly timers = new Timers();

  constructor(
    private readonly settings: Settings,
    private readonly earlierOwners: EarlierOwners,
    private readonly dispatcher: Dispatcher,
    private readonly health: Health,
  ) {}

  onModuleInit(): void {
    this.paused = this.readPauses();
    this.settings.onChange((changed) => this.applySettings(changed));
    this.timers.every('tend the lanes', TICK_MS, () => this.tick());
  }

  async onApplicationShutdown(): Promise<void> {
    await this.timers.stop();
  }

  /** Whether memory is so short that only lanes with nothing to send should fetch more. */
  get underMemoryPressure(): boolean {
    return this.waiting.bytes >= SLOW_WAITING_BYTES;
  }

  /** Whether more than `bytes` is queued for prompt endpoints. If so, this process is the bottleneck, and not they. */
  promptQueuesExceed(bytes: number): boolean {
    if (this.waiting.bytes <= bytes) return false;
    const now = Date.now();
    let sum = 0;
    for (const lane of this.dispatcher.busy) if (lane.latencyClass(now) === 'prompt') sum += lane.queue.bytes;
    return sum > bytes;
  }

  /** Undefined for an endpoint that the settings do not have yet. */
  of(endpointId: string): Lane | undefined {
    const known = this.lanes.get(endpointId);
    const endpoint = known ? undefined : this.settings.endpoints.get(endpointId);
    if (!endpoint) return known;
    const startsSlow = this.health.isFailing(endpointId) || this.earlierOwners.requestsTo(endpointId) > 0;
    const lane = new Lane(endpoint, new TaskQueue(this.waiting), new Responsiveness(startsSlow), this.dispatcher);
    this.lanes.set(endpointId, lane);
    return lane;
  }

  add(tasks: readonly Task[]): void {
    const now = Date.now();
    const touched = new Set<Lane>();
    for (const task of tasks) {
      const lane = this.of(task.endpointId);
      if (!lane) this.dispatcher.hold(task, 'unknown_endpoint');
      else if (this.underMemoryPressure && this.mustOverflow(lane, task, now)) this.dispatcher.hold(task, 'overflow');
      else {
        lane.add(task);
        touched.add(lane);
      }
    }
    for (const lane of touched) {
      lane.pump(now);
      if (lane.queue.length > 0) this.dispatcher.busy.add(lane);
    }
    if (this.waiting.bytes > WAITING_BYTES) this.shed(now);
  }

  /** Looks at every waiting task again. */
  recheck(): void {
    for (const lane of this.dispatcher.busy) {
      lane.recheck();
      lane.pump(Date.now());
    }
  }

  /** Lets every lane with waiting tasks try again. */
  pump(): void {
    for (const lane of this.dispatcher.busy) lane.pump(Date.now());
  }

  private mustOverflow(lane: Lane, task: Task, now: number): boolean {
    if (task.state.test || lane.latencyClass(now) === 'prompt' || this.dispatcher.holdReason(lane, task)) return false;
    if (task.row) return this.waiting.bytes + bytesOf(task) > WAITING_BYTES * 0.75;
    return lane.queue.length > 0 || lane.latencyClass(now) === 'slow';
  }

  private readPauses() {
    const stores = [...this.settings.stores.values()].filter(({ paused }) => paused).map(({ id }) => id);
    return { installation: this.settings.paused, stores };
  }

  private applySettings(changed: Endpoint[]): void {
    const now = Date.now();
    for (const endpoint of changed) {
      const lane = this.lanes.get(endpoint.id);
      if (!lane) continue;
      if (endpoint.enabled_at > lane.endpoint.enabled_at) {
        this.health.reset(lane);
        this.dispatcher.resume(lane, now);
      }
      lane.endpoint = endpoint;
    }
    const before = this.paused;
    this.paused = this.readPauses();
    const allResumed = before.installation && !this.paused.installation;
    const resumedStores = before.stores
      .flatMap((id) => this.settings.stores.get(id) ?? [])
      .filter(({ paused }) => !paused);
    if (allResumed || resumedStores.length > 0)
      for (const lane of this.lanes.values())
        if (allResumed || resumedStores.some((store) => covers(lane.endpoint, store)))
          this.dispatcher.resume(lane, now);
    this.recheck();
  }

  private tick(): void {
    const now = Date.now();
    const { busy, capacity } = this.dispatcher;
    const visited: Lane[] = [];
    let overflowed = 0;
    for (const lane of busy) {
      const before = lane.queue.length;
      lane.overflow(now);
      overflowed += before - lane.queue.length;
      if (lane.queue.length === 0) busy.delete(lane);
      else visited.push(lane);
      if (overflowed < OVERFLOW_PER_TICK) continue;
      // The next tick begins with the lanes that this one did not reach.
      for (const one of visited) if (busy.delete(one)) busy.add(one);
      break;
    }
    if (this.earlierOwners.expire()) this.pump();
    if (busy.size > 0) capacity.endTurn();
  }

  /** The lanes that would take longest to empty give their memory up. */
  private shed(now: number): void {
    const secondsOf = (lane: Lane) => lane.queue.length / (lane.pacing.recentlySent(now) + 1);
    for (const lane of [...this.dispatcher.busy].sort((a, b) => secondsOf(b) - secondsOf(a)))
      if (this.waiting.bytes > WAITING_BYTES * 0.75) lane.holdAll('overflow');
  }
}
