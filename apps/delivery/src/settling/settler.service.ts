import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { deliveryIdFor, type CarriedEvent, type DeliveryStatus, type EventRef, type Topic } from '#contracts';
import { Settings } from '#database';
import { Producer } from '#kafka';
import { Batcher, log, meter, Tally, traceIdOf } from '#runtime';
import { RowWriter } from '../backlog/row-writer.service.js';
import { bytesOf, recordOf, type Task } from '../tasks/task.js';
import { OpenTasks } from '../tasks/open-tasks.service.js';
import { DLQ_RELAY_TOPIC } from '../retries/dlq-relay.service.js';
import { tierFor } from '../retries/tiers.js';
import type { DeliverySettings, Input, StepFields } from '../state/delivery-state.js';
import { transition } from '../state/transition.js';
import { publishDeadLetter } from './dead-letters.js';
import { attemptBytesOf, byEvent, slicesOf, writtenBytesOf, type Outcome } from './outcomes.js';

/** Outcomes are gathered for this long: many steps in one record cost far less than a record each. */
const LINGER_MS = 50;
/** The shorter wait, for outcomes that hold up other work or much memory. */
const SHORT_LINGER_MS = 10;
/** An outcome that writes more than this goes apart from the others. */
const BULKY_BYTES = 16 << 10;
/** Overflow is written this many outcomes at a time, with this rest after each full slice. */
const OVERFLOW_SLICE = 100;
const OVERFLOW_REST_MS = 90;
const UNWRITTEN_BYTES = 32 << 20;
const LATENCY_BUCKETS = [0.005, 0.025, 0.1, 0.5, 1, 5, 30, 120, 600, 3600, 21_600];

/** Applies transitions to tasks. It makes an outcome durable, and only then lets go of the task's record or row. */
@Injectable()
export class Settler {
  // A batcher writes one batch at a time, so whatever shares one waits for its slowest write. Each kind of outcome
  // therefore has its own: see `batcherFor`.
  /** The usual outcomes: those of tasks without a row. As a rule only a commit waits for them, so they linger longest. */
  private readonly fromRecords = new Batcher<Outcome>((outcomes) => this.writeInSlices(outcomes), LINGER_MS);
  /** The outcomes of rows of the backlog, for which an entity's next event may be waiting. */
  private readonly fromRows = new Batcher<Outcome>((outcomes) => this.writeInSlices(outcomes), SHORT_LINGER_MS);
  /** Outcomes with a large body. They are sorted by event, so that an event's deliveries share one copy of it. */
  private readonly bulky = new Batcher<Outcome>((outcomes) => this.writeInSlices(byEvent(outcomes)), SHORT_LINGER_MS);
  /** Tasks that leave memory because their receiver is slow. They come by the thousand and are not urgent. */
  private readonly overflow = new Batcher<Outcome>((outcomes) => this.writeSlowly(byEvent(outcomes)), LINGER_MS);
  /** Dead letters. Each is a record with a copy of the body, so sorting them would save nothing. */
  private readonly deadLetters = new Batcher<Outcome>((outcomes) => this.writeInSlices(outcomes), SHORT_LINGER_MS);
  private unwrittenBytes = 0;
  /** How many unwritten outcomes refer to each event, so that its body counts once in `unwrittenBytes`. */
  private readonly bodyReferences = new Map<CarriedEvent, number>();
  private readonly changes = new Tally<DeliveryStatus>(
    'cartwire.deliveries',
    'Changes of the state of deliveries',
    'status',
    ['delivered', 'retrying', 'held', 'failed', 'cancelled'],
  );
  private readonly latency = meter().createHistogram('cartwire.delivery.latency', {
    description: "From an event's acceptance to a receiver's 2xx",
    unit: 's',
    advice: { explicitBucketBoundaries: LATENCY_BUCKETS },
  });

  constructor(
    private readonly settings: Settings,
    private readonly producer: Producer,
    private readonly tasks: OpenTasks,
    private readonly rows: RowWriter,
  ) {}

  /** Whether so much waits for Kafka that no more work should be taken on. */
  get full(): boolean {
    return this.unwrittenBytes > UNWRITTEN_BYTES;
  }

  settingsFor(endpointId: string, { store_id }: EventRef): DeliverySettings {
    const { endpoints, stores } = this.settings;
    return { endpoint: endpoints.get(endpointId), storePaused: stores.get(store_id)?.paused ?? false };
  }

  /** Applies an input after which the task stays in this process. */
  advance(task: Task, input: Input): void {
    const { state, step } = transition(task.state, input, this.settingsFor(task.endpointId, task.event));
    task.state = state;
    if (step) this.emit(task.event, task.endpointId, step);
  }

  /** Applies the last input that a task gets in this process, and has the outcome written. */
  settle(task: Task, input: Input): void {
    const { state, step, publish } = transition(task.state, input, this.settingsFor(task.endpointId, task.event));
    task.state = state;
    task.settled = true;
    if (!step) return this.finish(task);
    const outcome = { task, state, step, publish };
    this.count(outcome, 1);
    void this.batcherFor(outcome).add(outcome);
  }

  /** Ends a task that has no step left to write. If it is of the backlog, its state is stored there first. */
  finish(task: Task): void {
    task.settled = true;
    if (task.state.waitsInBacklog) this.rows.add(task);
    else this.tasks.close(task);
  }

  /** Sends a step to the log, and counts it. */
  emit(event: EventRef, endpoint_id: string, step: StepFields): void {
    // It is keyed by entity, like the event itself, so that one audit process sees both.
    void this.producer.pack('attempts', 'steps', { event, endpoint_id, ...step }, event.entity);
    const { status, at, attempt } = step;
    this.changes.add(status);
    if (!attempt) return;
    if (status === 'delivered') return this.latency.record((at + attempt.latency_ms - event.accepted_at) / 1000);
    const ids = {
      trace_id: traceIdOf(event.traceparent),
      delivery_id: deliveryIdFor(event.id, endpoint_id),
      endpoint_id,
    };
    log.info({ ...ids, status, status_code: attempt.status_code, error: attempt.error }, 'an attempt failed');
  }

  private batcherFor(outcome: Outcome): Batcher<Outcome> {
    if (outcome.publish === 'dlq') return this.deadLetters;
    if (outcome.step.reason === 'overflow') return this.overflow;
    if (writtenBytesOf(outcome) > BULKY_BYTES) return this.bulky;
    return outcome.task.row ? this.fromRows : this.fromRecords;
  }

  private async write(outcomes: Outcome[]): Promise<void> {
    const topics = new Set<Topic>(['attempts']);
    for (const outcome of outcomes) {
      this.emit(outcome.task.event, outcome.task.endpointId, outcome.step);
      if (outcome.publish) topics.add(this.publish(outcome));
    }
    await this.producer.flushedTo(topics);
    for (const outcome of outcomes) {
      this.count(outcome, -1);
      this.finish(outcome.task);
    }
  }

  private async writeInSlices(outcomes: Outcome[]): Promise<void> {
    for (const slice of slicesOf(outcomes)) await this.write(slice);
  }

  /** Each outcome becomes a row of the backlog and one of the log. It rests between slices while memory allows. */
  private async writeSlowly(outcomes: Outcome[]): Promise<void> {
    for (const slice of slicesOf(outcomes, OVERFLOW_SLICE)) {
      await this.write(slice);
      if (this.unwrittenBytes < UNWRITTEN_BYTES / 2) await sleep((OVERFLOW_REST_MS * slice.length) / OVERFLOW_SLICE);
    }
  }

  /** Gives the topic that it wrote to. */
  private publish({ task, step, publish }: Outcome): Topic {
    const delivery = recordOf(task);
    if (publish === 'dlq') {
      publishDeadLetter(this.producer, delivery, step);
      return DLQ_RELAY_TOPIC;
    }
    const topic = publish === 'retry' ? tierFor(delivery.due_at! - Date.now()) : 'held';
    void this.producer.pack(topic, 'deliveries', delivery, topic === 'held' ? task.endpointId : undefined);
    return topic;
  }

  private count(outcome: Outcome, sign: 1 | -1): void {
    const { event } = outcome.task;
    let bytes = bytesOf(outcome.task) + attemptBytesOf(outcome);
    if (outcome.publish !== undefined || event.body.length > BULKY_BYTES) {
      const before = this.bodyReferences.get(event) ?? 0;
      if (before + sign === 0) this.bodyReferences.delete(event);
      else this.bodyReferences.set(event, before + sign);
      if (before > 0 && before + sign > 0) bytes -= event.body.length;
    }
    this.unwrittenBytes += sign * bytes;
  }
}
