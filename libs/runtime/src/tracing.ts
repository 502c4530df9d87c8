// Every event carries a `traceparent`. Where a span is made, OpenTelemetry reads and writes it. All other events only
// have theirs checked or drawn here, which costs next to nothing.
import { randomBytes } from 'node:crypto';
import {
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  trace,
  type Attributes,
  type Span,
  type SpanOptions,
} from '@opentelemetry/api';
import { core } from '@opentelemetry/sdk-node';

const TRACEPARENT = /^00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$/;

const tracer = trace.getTracer('cartwire');
/** Not the global propagator: `OTEL_PROPAGATORS` may change that one, and `traceparent` is a stored format. */
const propagator = new core.W3CTraceContextPropagator();
let spansEnabled = false;

export function enableSpans(): void {
  spansEnabled = true;
}

export const traceIdOf = (traceparent: string): string => traceparent.slice(3, 35);

const isSampled = (traceparent: string): boolean => (parseInt(traceparent.slice(53), 16) & 1) === 1;

function startSpan(name: string, traceparent: string | undefined, options: SpanOptions): Span {
  return tracer.startSpan(name, options, propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter));
}

export function traceparentOf(span: Span): string {
  const carrier = { traceparent: '' };
  propagator.inject(trace.setSpan(ROOT_CONTEXT, span), carrier, defaultTextMapSetter);
  return carrier.traceparent;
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

const TRACE_ID_DIGITS = 32;
const ID_DIGITS = TRACE_ID_DIGITS + 16;
/** Random digits are drawn for this many events at a time. */
const IDS_PER_DRAW = 128;

let randomHex = '';
let usedHex = 0;

function unsampledTraceparent(): string {
  if (usedHex === randomHex.length) {
    randomHex = randomBytes((IDS_PER_DRAW * ID_DIGITS) / 2).toString('hex');
    usedHex = 0;
  }
  const traceIdAt = usedHex;
  const spanIdAt = traceIdAt + TRACE_ID_DIGITS;
  usedHex += ID_DIGITS;
  return `00-${randomHex.slice(traceIdAt, spanIdAt)}-${randomHex.slice(spanIdAt, usedHex)}-00`;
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
