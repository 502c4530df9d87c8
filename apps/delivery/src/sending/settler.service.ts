import { Injectable } from '@nestjs/common';
import { deliveryIdFor, endSequence, type Attempt, type Step } from '#contracts';
import { Producer } from '#kafka';
import { Batcher, log, meter, Tally, traceIdOf } from '#runtime';
import { TakenRows } from '../backlog/taken-rows.service.js';
import { bytesOf, isFromBacklog, type Job, type Ticket } from '../lanes/job.js';
import { tierFor } from '../retries/ladder.js';
import { publishDeadLetter } from './dead-letters.js';
import type { Outcome } from './outcome.js';

/** Outcomes are gathered for this long: many steps in one record cost far less than a record each. */
const LINGER_MS = 50;
/** An entity's next event waits for the outcome of a row of the backlog. */
const BACKLOG_LINGER_MS = 10;
const UNWRITTEN_BYTES = 8 << 20;
const LATENCY_BUCKETS = [0.005, 0.025, 0.1, 0.5, 1, 5, 30, 120, 600, 3600, 21_600];

/** Makes an outcome durable, and only then lets go of the record or row that the job came from. */
@Injectable()
export class Settler {
  private readonly batches = new Batcher<[Job, Outcome]>((settled) => this.write(settled), LINGER_MS);
  private readonly backlogBatches = new Batcher<[Job, Outcome]>((settled) => this.write(settled), BACKLOG_LINGER_MS);
  private unwrittenBytes = 0;
  private last: Promise<void> | undefined;
  private readonly outcomes = new Tally<Outcome['status']>(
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
    private readonly producer: Producer,
    private readonly rows: TakenRows,
  ) {}

  settle(job: Job, outcome: Outcome): void {
    this.outcomes.add(outcome.status);
    this.unwrittenBytes += bytesOf(job);
    this.last = (isFromBacklog(job) ? this.backlogBatches : this.batches).add([job, outcome]);
  }

  /** Nothing while few jobs wait for Kafka, else a promise to wait for. */
  room(): Promise<void> | undefined {
    return this.unwrittenBytes > UNWRITTEN_BYTES ? this.last : undefined;
  }

  /** Logs an attempt after which the job stays in its lane. */
  note({ delivery }: Job, at: number, attempt: Attempt): void {
    const { event, endpoint_id } = delivery;
    void this.producer.pack('attempts', 'steps', {
      event,
      endpoint_id,
      sequence: ++delivery.sequence,
      status: 'retrying',
      at,
      attempt,
    });
  }

  async idle(): Promise<void> {
    await Promise.all([this.batches.idle(), this.backlogBatches.idle()]);
  }

  private async write(settled: [Job, Outcome][]): Promise<void> {
    for (const [job, outcome] of settled) {
      void this.producer.pack('attempts', 'steps', this.advance(job, outcome));
      this.forward(job, outcome);
    }
    await this.producer.flushed();
    for (const [job, outcome] of settled) {
      this.unwrittenBytes -= bytesOf(job);
      if (isFromBacklog(job)) this.rows.finish(job, outcome);
      else (job.origin as Ticket).done();
    }
  }

  /** Moves the delivery on by one step, and gives that step. */
  private advance({ delivery }: Job, outcome: Outcome): Step {
    const { event, endpoint_id } = delivery;
    const { status, at, attempt } = outcome;
    delivery.sequence =
      status === 'retrying' || status === 'held' ? delivery.sequence + 1 : endSequence(delivery.sequence, status);
    delivery.settings_version = undefined;
    const step: Step = { event, endpoint_id, sequence: delivery.sequence, status, at, attempt };
    if (status === 'delivered') {
      this.latency.record((at + (attempt?.latency_ms ?? 0) - event.accepted_at) / 1000);
      return step;
    }
    if (status === 'retrying') step.next_attempt_at = delivery.due_at = outcome.dueAt;
    else step.reason = outcome.reason;
    if (attempt && status !== 'held') delivery.failures++;
    if (attempt) {
      const { status_code, error } = attempt;
      const ids = {
        trace_id: traceIdOf(event.traceparent),
        delivery_id: deliveryIdFor(event.id, endpoint_id),
        endpoint_id,
      };
      log.info({ ...ids, status, status_code, error }, 'an attempt failed');
    }
    return step;
  }

  /** A row of the backlog waits where it is. Anything else needs a new place to wait. */
  private forward(job: Job, outcome: Outcome): void {
    const { delivery } = job;
    if (outcome.status === 'failed') publishDeadLetter(this.producer, delivery, outcome.reason, outcome.attempt);
    else if (isFromBacklog(job)) return;
    else if (outcome.status === 'held') void this.producer.pack('held', 'deliveries', delivery, delivery.endpoint_id);
    else if (outcome.status === 'retrying')
      void this.producer.pack(tierFor(outcome.dueAt - Date.now()), 'deliveries', delivery);
  }
}
