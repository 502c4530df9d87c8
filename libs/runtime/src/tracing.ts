import { randomBytes } from 'node:crypto';
import { ROOT_CONTEXT, trace, type Attributes, type Span, type SpanOptions } from '@opentelemetry/api';

const TRACEPARENT = /^00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;

const tracer = trace.getTracer('cartwire');
let spansEnabled = false;

export function enableSpans(): void {
  spansEnabled = true;
}

export const traceIdOf = (traceparent: string): string => traceparent.slice(3, 35);

const isSampled = (traceparent: string): boolean => (parseInt(traceparent.slice(53), 16) & 1) === 1;

function startSpan(name: string, parent: string | undefined, options: SpanOptions): Span {
  if (!parent) return tracer.startSpan(name, options, ROOT_CONTEXT);
  const context = {
    traceId: traceIdOf(parent),
    spanId: parent.slice(36, 52),
    traceFlags: Number(isSampled(parent)),
    isRemote: true,
  };
  return tracer.startSpan(name, options, trace.setSpanContext(ROOT_CONTEXT, context));
}

export function traceparentOf(span: Span): string {
  const { traceId, spanId, traceFlags } = span.spanContext();
  return `00-${traceId}-${spanId}-0${traceFlags & 1}`;
}

/** Where an event enters: the sampler decides once, under the shop's `traceparent` if it sent a valid one. */
export function beginTrace(
  name: string,
  given: string | undefined,
  options: SpanOptions,
): { traceparent: string; span?: Span } {
  const parent = given !== undefined && TRACEPARENT.test(given) ? given : undefined;
  if (!spansEnabled) return { traceparent: parent ?? unsampledTraceparent() };
  const span = startSpan(name, parent, options);
  return { traceparent: traceparentOf(span), span: span.isRecording() ? span : undefined };
}

/** A span further along an event's trace, if it is sampled. Use `span?.`: then an unsampled event builds no attributes. */
export function continueTrace(name: string, parent: string, options: SpanOptions): Span | undefined {
  return spansEnabled && isSampled(parent) ? startSpan(name, parent, options) : undefined;
}

let randomHex = '';
let usedHex = 0;

function unsampledTraceparent(): string {
  if ((usedHex += 48) > randomHex.length) [randomHex, usedHex] = [randomBytes(24 * 128).toString('hex'), 48];
  return `00-${randomHex.slice(usedHex - 48, usedHex - 16)}-${randomHex.slice(usedHex - 16, usedHex)}-00`;
}

/** The standard messaging attributes of a span about one event. Never its data. */
export const eventAttributes = (
  event: { id: string; type: string; store_id: string },
  operation: 'send' | 'process',
  topic: string,
): Attributes => ({
  'messaging.system': 'kafka',
  'messaging.operation.name': operation,
  'messaging.operation.type': operation,
  'messaging.destination.name': topic,
  'messaging.message.id': event.id,
  'cartwire.event.type': event.type,
  'cartwire.store.id': event.store_id,
});
