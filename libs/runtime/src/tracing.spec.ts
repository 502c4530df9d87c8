import { trace } from '@opentelemetry/api';
import { tracing } from '@opentelemetry/sdk-node';
import { beginTrace, continueTrace, enableSpans, traceIdOf, traceparentOf } from './tracing.js';

const [TRACE_ID, SPAN_ID] = ['0af7651916cd43dd8448eb211c80319c', 'b7ad6b7169203331'];
const given = (flags: string) => `00-${TRACE_ID}-${SPAN_ID}-${flags}`;

// Spans cannot be switched off again, so one test goes through both states.
test("an event stays in its shop's trace, first without spans and then with them", () => {
  expect(beginTrace('ingest', given('01'), {})).toEqual({ traceparent: given('01') });
  const drawn = Array.from({ length: 300 }, () => beginTrace('ingest', 'nonsense', {}).traceparent);
  for (const traceparent of drawn) expect(traceparent).toMatch(/^00-[0-9a-f]{32}-[0-9a-f]{16}-00$/);
  expect(new Set(drawn.map(traceIdOf)).size).toBe(300);

  trace.setGlobalTracerProvider(new tracing.BasicTracerProvider());
  enableSpans();
  const { traceparent, span } = beginTrace('ingest', given('ff'), {});
  expect(span.parentSpanContext).toMatchObject({ traceId: TRACE_ID, spanId: SPAN_ID, isRemote: true });
  expect(traceparent).toBe(`00-${TRACE_ID}-${span.spanContext().spanId}-01`);
  const next = continueTrace('fanout', traceparent, {});
  expect(next.parentSpanContext.spanId).toBe(span.spanContext().spanId);
  expect(traceparentOf(next)).toBe(`00-${TRACE_ID}-${next.spanContext().spanId}-01`);

  const unsampled = beginTrace('ingest', given('00'), {});
  expect(unsampled).toEqual({ traceparent: expect.stringMatching(`^00-${TRACE_ID}-[0-9a-f]{16}-00$`) });
  expect(continueTrace('fanout', unsampled.traceparent, {})).toBeUndefined();
  expect(beginTrace('ingest', 'nonsense', {}).span.parentSpanContext).toBeUndefined();
});
