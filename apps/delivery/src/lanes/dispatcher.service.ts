import { Injectable } from '@nestjs/common';
import type { Endpoint, HoldReason } from '#contracts';
import { Settings } from '#database';
import { meter } from '#runtime';
import { Health } from '../health/health.service.js';
import { bytesOf, type Task } from '../tasks/task.js';
import { EarlierOwners } from '../ownership/earlier-owners.service.js';
import { Ownership } from '../ownership/ownership.service.js';
import { Requests, type RequestResult } from '../sending/requests.service.js';
import { Settler } from '../settling/settler.service.js';
import { Capacity } from './capacity.js';
import type { Lane, LaneDispatcher } from './lane.js';
import type { LatencyClass } from './responsiveness.js';

/** Carries out what the lanes decide: it makes their requests, and has each task's outcome settled. */
@Injectable()
export class Dispatcher implements LaneDispatcher {
  readonly capacity = new Capacity();
  /** The first task of each request in flight, with the settings that it started under. */
  readonly requests = new Map<Task, Endpoint>();
  /** The lanes that have tasks waiting. */
  readonly busy = new Set<Lane>();
  /** The lanes whose new tasks wait for their backlog. */
  readonly resuming = new Set<Lane>();

  constructor(
    private readonly settings: Settings,
    private readonly ownership: Ownership,
    private readonly earlierOwners: EarlierOwners,
    private readonly sender: Requests,
    private readonly settler: Settler,
    private readonly health: Health,
  ) {
    meter()
      .createObservableGauge('cartwire.requests.in_flight', {
        description: 'Requests that receivers have not answered yet',
      })
      .addCallback((result) => result.observe(this.requests.size));
  }

  /** Why none of a lane's tasks may be sent. */
  endpointHoldReason({ endpoint }: Lane): HoldReason | undefined {
    if (endpoint.status === 'disabled' || endpoint.deleted_at || this.health.isDisabled(endpoint)) return 'disabled';
    return endpoint.status === 'paused' || this.settings.paused ? 'paused' : undefined;
  }

  holdReason(lane: Lane, { event }: Pick<Task, 'event'>): HoldReason | undefined {
    if (this.ownership.hasLost(lane.endpoint.id)) return 'handover';
    return this.endpointHoldReason(lane) ?? (this.settings.stores.get(event.store_id)?.paused ? 'paused' : undefined);
  }

  requestsElsewhere({ endpoint }: Lane): number {
    return this.earlierOwners.requestsTo(endpoint.id);
  }

  admits(lane: Lane, now: number): boolean {
    if (!this.ownership.sending) return false;
    return this.capacity.admits(lane, lane.latencyClass(now), lane.inFlight, this.sender.hasSocketFor(lane.endpoint));
  }

  hold(task: Task, reason: HoldReason): void {
    this.settler.settle(task, { type: 'stopped', reason, at: Date.now() });
  }

  /** What was held for a lane goes ahead of its new tasks. */
  resume(lane: Lane, now: number): void {
    lane.resumed = { at: now, settingsVersion: this.settings.version };
    this.resuming.add(lane);
  }

  finishResuming(lane: Lane): void {
    lane.resumed = undefined;
    this.resuming.delete(lane);
    lane.pump(Date.now());
  }

  async send(lane: Lane, tasks: Task[], latencyClass: LatencyClass): Promise<void> {
    const { endpoint } = lane;
    const first = tasks[0]!;
    const start = lane.pacing.starts;
    const started = { type: 'request_started', at: Date.now() } as const;
    let bytes = 0;
    for (const task of tasks) {
      this.settler.advance(task, started);
      bytes += bytesOf(task);
    }
    this.capacity.started(bytes, latencyClass);
    this.requests.set(first, endpoint);
    const { inputs, answer } = await this.sender.send(endpoint, tasks);
    const now = Date.now();
    this.requests.delete(first);
    this.capacity.ended(bytes, latencyClass, answer?.statusCode !== null);

    const again: Task[] = [];
    tasks.forEach((task, index) => {
      const input = inputs[index]!;
      const goesAgain = input.type === 'batch_too_large' || input.type === 'request_dropped';
      if (!goesAgain || task.state.name === 'withdrawn') return this.settler.settle(task, input);
      this.settler.advance(task, input);
      again.push(task);
    });
    if (answer) lane.responsiveness.ended(answer.statusCode !== null, answer.latencyMs, now);
    else if (!first.state.test) lane.pacing.giveBack(start);
    if (again.length > 0) {
      lane.split(again, now, tasks.length);
      this.busy.add(lane);
    }
    const wasTooLarge = again.length > 0 && answer?.statusCode === 413;
    if (answer && !wasTooLarge && !first.state.test && endpoint.enabled_at >= lane.endpoint.enabled_at)
      this.recordHealth(lane, first, answer, now);
    lane.finished(bytes, now);
  }

  private recordHealth(
    lane: Lane,
    { event }: Task,
    { responseClass }: NonNullable<RequestResult['answer']>,
    now: number,
  ): void {
    const wasOpen = lane.breaker.isOpen;
    this.health.record(lane, event.id, responseClass, now);
    if (wasOpen && !lane.breaker.isOpen) this.resume(lane, now);
    if (responseClass !== 'delivered' && this.endpointHoldReason(lane)) lane.recheck();
  }
}
