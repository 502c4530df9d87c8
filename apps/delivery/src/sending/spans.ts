import { SpanKind, SpanStatusCode, type Attributes, type Span } from '@opentelemetry/api';
import { deliveryIdFor, RUN_LENGTH, type Endpoint } from '#contracts';
import { continueTrace } from '#runtime';
import { destinationFor, isHttp, withoutPathSecrets, type SendResult } from '#webhook';
import type { Task } from '../tasks/task.js';

const CLIENT = { kind: SpanKind.CLIENT };
const PRODUCER = { kind: SpanKind.PRODUCER };
const tracedUrls = new WeakMap<Endpoint, string>();

export function startSpan(endpoint: Endpoint, { event, state: { failures, sequence } }: Task): Span | undefined {
  const span = isHttp(endpoint.url)
    ? continueTrace(endpoint.method, event.traceparent, CLIENT)?.setAttributes({
        'http.request.method': endpoint.method,
        'http.request.resend_count': failures || undefined,
        ...serverOf(endpoint.url),
      })
    : continueTrace('send', event.traceparent, PRODUCER)?.setAttribute(
        'cartwire.destination',
        destinationFor(endpoint.url)!.name,
      );
  return span?.setAttributes({
    'url.full': tracedUrlOf(endpoint),
    'cartwire.delivery.id': deliveryIdFor(event.id, endpoint.id),
    'cartwire.delivery.replay': sequence >= RUN_LENGTH || undefined,
    'cartwire.endpoint.id': endpoint.id,
  });
}

function tracedUrlOf(endpoint: Endpoint): string {
  if (!tracedUrls.has(endpoint)) tracedUrls.set(endpoint, withoutPathSecrets(endpoint.url));
  return tracedUrls.get(endpoint)!;
}

function serverOf(url: string): Attributes {
  const { hostname, port, protocol } = new URL(url);
  return { 'server.address': hostname, 'server.port': Number(port || (protocol === 'https:' ? 443 : 80)) };
}

export function endSpan(span: Span, endpoint: Endpoint, { status_code }: SendResult, delivered: boolean): void {
  if (status_code !== null && isHttp(endpoint.url)) span.setAttribute('http.response.status_code', status_code);
  if (!delivered)
    span.setAttribute('error.type', String(status_code ?? '_OTHER')).setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}
