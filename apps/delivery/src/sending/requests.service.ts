import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { RUN_LENGTH, type Attempt, type Endpoint } from '#contracts';
import { CONFIG, describeError, traceparentOf, VERSION, type Config } from '#runtime';
import { Sender, type SendResult } from '#webhook';
import type { Task } from '../tasks/task.js';
import { PayloadFault } from '../payload/payload-fault.js';
import { Payloads } from '../payload/payloads.js';
import type { Input } from '../state/delivery-state.js';
import { classifyStatus, type ResponseClass } from '../state/rules.js';
import { batchKeyOf, batchOf, countFitting, describeBatch, loggedBodyOf, type LoggedBatch } from './request.js';
import { endSpan, startSpan } from './spans.js';
import { TimeSlicer } from './time-slicer.js';

export interface RequestResult {
  /** What happened to each task, in their order. */
  inputs: Input[];
  /** Undefined if no request was made, which says nothing about the receiver. */
  answer?: { responseClass: ResponseClass; statusCode: number | null; latencyMs: number };
}

/** A task's body, or why it has none. */
type Prepared = Buffer | Input;

const isBody = (prepared: Prepared): prepared is Buffer => Buffer.isBuffer(prepared);
const isReady = (prepared: Prepared | Promise<Prepared>): prepared is Prepared => !(prepared instanceof Promise);

function faultOf(error: unknown): Input {
  const at = Date.now();
  if (error instanceof PayloadFault) return { type: 'own_fault', reason: error.reason, error: error.message, at };
  return {
    type: 'own_fault',
    reason: 'payload_error',
    error: `The payload could not be made: ${describeError(error)}`,
    at,
  };
}

/** Leaves the bodies that a batch has no room for to a later request. */
function dropExcess(endpoint: Endpoint, prepared: Prepared[]): Prepared[] {
  let places = countFitting(endpoint, prepared.filter(isBody));
  return prepared.map((one) => (isBody(one) && places-- <= 0 ? { type: 'request_dropped', at: Date.now() } : one));
}

/** Prepares, signs and sends one request: first sends, retries, replays and tests alike. */
@Injectable()
export class Requests implements OnApplicationShutdown {
  private readonly sender: Sender;
  private readonly timeSlicer = new TimeSlicer();

  constructor(
    @Inject(CONFIG) { allowedNetworks, egressProxy, topicPrefix }: Config,
    private readonly payloads: Payloads,
  ) {
    this.sender = new Sender({ allowedNetworks, egressProxy, topicPrefix, userAgent: `Cartwire-Webhooks/${VERSION}` });
  }

  hasSocketFor(endpoint: Endpoint): boolean {
    return this.sender.hasRoom(endpoint);
  }

  /** Never rejects. A task whose body cannot be made is left out, and the others of its batch go without it. */
  async send(endpoint: Endpoint, tasks: readonly Task[]): Promise<RequestResult> {
    const startedAt = Date.now();
    const preparing = tasks.map((task) => this.prepare(endpoint, task));
    const ready = preparing.every(isReady) ? preparing : await this.finishPreparing(tasks, preparing);
    const prepared = endpoint.template && endpoint.batch ? dropExcess(endpoint, ready) : ready;
    const bodies = prepared.filter(isBody);
    const sent = bodies.length === tasks.length ? tasks : tasks.filter((_, index) => isBody(prepared[index]!));
    const result = bodies.length > 0 ? await this.post(endpoint, sent, bodies) : undefined;
    this.payloads.release(endpoint, tasks);
    if (!result) return { inputs: prepared as Input[] };

    const at = Date.now();
    const responseClass = classifyStatus(result.status_code);
    const batch = endpoint.batch ? describeBatch(sent.map(({ event }) => event)) : undefined;
    const inputs = prepared.map((body, index): Input => {
      if (!isBody(body)) return body;
      if (result.local_fault) return { type: 'own_fault', reason: 'no_socket', error: result.error!, at };
      const attempt = attemptOf(endpoint, result, body === tasks[index]!.event.body ? undefined : body, batch);
      if (result.status_code === 413 && sent.length > 1) return { type: 'batch_too_large', at, startedAt, attempt };
      return {
        type: 'answered',
        at,
        startedAt,
        responseClass,
        attempt,
        retryAfter: result.retry_after,
        chance: Math.random(),
      };
    });
    if (result.local_fault) return { inputs };
    return { inputs, answer: { responseClass, statusCode: result.status_code, latencyMs: at - startedAt } };
  }

  onApplicationShutdown(): void {
    this.sender.close();
  }

  /** A filter that fanout has left to delivery is likely to be costly. */
  private prepare(endpoint: Endpoint, task: Task): Prepared | Promise<Prepared> {
    return this.timeSlicer.run(
      endpoint,
      () => this.makeBody(endpoint, task),
      task.unfiltered && endpoint.filter !== null,
    );
  }

  private makeBody(endpoint: Endpoint, task: Task): Prepared | Promise<Prepared> {
    try {
      if (endpoint.unreadable) throw new PayloadFault('secrets_unreadable', endpoint.unreadable);
      if (task.unfiltered && !this.payloads.passesFilter(endpoint, task.event))
        return { type: 'filtered_out', at: Date.now() };
      task.unfiltered = false;
      const body = this.payloads.prepare(endpoint, task);
      return Buffer.isBuffer(body) ? body : body.catch(faultOf);
    } catch (error) {
      return faultOf(error);
    }
  }

  /** A task that is discarded or erased while its body is loaded is not sent. */
  private async finishPreparing(
    tasks: readonly Task[],
    preparing: (Prepared | Promise<Prepared>)[],
  ): Promise<Prepared[]> {
    const prepared = await Promise.all(preparing.map(async (one) => one));
    const unsent: Input = { type: 'request_dropped', at: Date.now() };
    return prepared.map((one, index) => (tasks[index]!.state.name === 'withdrawn' ? unsent : one));
  }

  private async post(endpoint: Endpoint, tasks: readonly Task[], bodies: Buffer[]): Promise<SendResult> {
    const spans = tasks.map((task) => startSpan(endpoint, task));
    const { event } = tasks[0]!;
    const { id, body } = endpoint.batch
      ? batchOf(
          endpoint,
          tasks.map(({ event }) => event),
          bodies,
        )
      : { id: event.id, body: bodies[0]! };
    const traceparent = spans[0] ? traceparentOf(spans[0]) : event.traceparent;
    const result = await this.sender.send(endpoint, {
      id,
      body,
      traceparent,
      type: endpoint.batch ? 'batch' : event.type,
      key: endpoint.batch ? batchKeyOf(endpoint, id) : event.entity,
      run: Math.floor(tasks[0]!.state.sequence / RUN_LENGTH),
    });
    for (const span of spans)
      if (span) endSpan(span, endpoint, result, classifyStatus(result.status_code) === 'delivered');
    return result;
  }
}

const attemptOf = (
  endpoint: Endpoint,
  result: SendResult,
  shapedBody: Buffer | undefined,
  batch: LoggedBatch | undefined,
): Attempt => ({
  url: endpoint.url,
  status_code: result.status_code,
  latency_ms: result.latency_ms,
  error: result.error,
  response: result.response,
  response_truncated: result.response_truncated,
  request_body: shapedBody && loggedBodyOf(endpoint, shapedBody),
  content_type: endpoint.template?.content_type,
  ...batch,
});
