import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { SpanKind, SpanStatusCode, type Attributes, type Span } from '@opentelemetry/api';
import { deliveryIdFor, RUN_LENGTH, type Attempt, type Delivery, type Endpoint } from '#contracts';
import { CONFIG, continueTrace, describeError, traceparentOf, VERSION, type Config } from '#runtime';
import { Sender, type SendResult } from '#webhook';
import { Payloads } from '../payload/payloads.js';
import type { Answer } from './outcome.js';
import { batchOf } from './request.js';
import { verdictOf } from './rules.js';

const CLIENT = { kind: SpanKind.CLIENT };

export interface Trip extends Answer {
  /** One for each delivery. */
  attempts: Attempt[];
  /** False if the body could not be made, which says nothing about the receiver. */
  reachedOut: boolean;
}

/** Prepares, signs and sends one request: first sends, retries, replays and tests alike. */
@Injectable()
export class Courier implements OnApplicationShutdown {
  private readonly sender: Sender;

  constructor(
    @Inject(CONFIG) { allowedNetworks, egressProxy }: Config,
    private readonly payloads: Payloads,
  ) {
    this.sender = new Sender({ allowedNetworks, egressProxy, userAgent: `Cartwire-Webhooks/${VERSION}` });
  }

  /** Never rejects: a failure is an attempt like any other. */
  async carry(endpoint: Endpoint, deliveries: readonly Delivery[]): Promise<Trip> {
    const startedAt = Date.now();
    const spans = deliveries.map((delivery) => startSpan(endpoint, delivery));
    let bodies: Buffer[] | undefined;
    let result: SendResult;
    try {
      const prepared = deliveries.map(({ event }) => this.payloads.prepare(endpoint, event));
      bodies = prepared.every((body) => Buffer.isBuffer(body))
        ? prepared
        : await Promise.all(prepared.map(async (body) => body));
      const { event } = deliveries[0]!;
      const { id, body } = endpoint.batch
        ? batchOf(
            deliveries.map(({ event }) => event),
            bodies,
          )
        : { id: event.id, body: bodies[0]! };
      result = await this.sender.send(endpoint, {
        id,
        body,
        traceparent: spans[0] ? traceparentOf(spans[0]) : event.traceparent,
      });
    } catch (error) {
      result = {
        status_code: null,
        latency_ms: Date.now() - startedAt,
        error: `The payload could not be made: ${describeError(error)}`,
      };
    }

    const verdict = verdictOf(result.status_code);
    for (const span of spans) if (span) endSpan(span, result, verdict === 'delivered');
    const attempts = deliveries.map(({ event }, index): Attempt => ({
      url: endpoint.url,
      status_code: result.status_code,
      latency_ms: result.latency_ms,
      error: result.error,
      response: result.response,
      response_truncated: result.response_truncated,
      request_body: bodies?.[index] === event.body ? undefined : bodies?.[index]?.toString(),
      batch_size: endpoint.batch ? deliveries.length : undefined,
    }));
    return {
      verdict,
      retryAfter: result.retry_after,
      startedAt,
      endedAt: Date.now(),
      attempts,
      reachedOut: bodies !== undefined,
    };
  }

  onApplicationShutdown(): void {
    this.sender.close();
  }
}

function startSpan(endpoint: Endpoint, { event, failures, sequence }: Delivery): Span | undefined {
  return continueTrace('POST', event.traceparent, CLIENT)?.setAttributes({
    'http.request.method': 'POST',
    'http.request.resend_count': failures || undefined,
    'url.full': endpoint.url,
    ...serverOf(endpoint.url),
    'cartwire.delivery.id': deliveryIdFor(event.id, endpoint.id),
    'cartwire.delivery.replay': sequence >= RUN_LENGTH || undefined,
    'cartwire.endpoint.id': endpoint.id,
  });
}

function serverOf(url: string): Attributes {
  const { hostname, port, protocol } = new URL(url);
  return { 'server.address': hostname, 'server.port': Number(port || (protocol === 'https:' ? 443 : 80)) };
}

function endSpan(span: Span, { status_code }: SendResult, delivered: boolean): void {
  if (status_code !== null) span.setAttribute('http.response.status_code', status_code);
  if (!delivered)
    span.setAttribute('error.type', String(status_code ?? '_OTHER')).setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}
