import { tracing } from '@opentelemetry/sdk-node';
import { trace } from '@opentelemetry/api';
import type { Endpoint } from '#contracts';
import { enableSpans } from '#runtime';
import type { Task } from '../tasks/task.js';
import { startSpan } from './spans.js';

const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
const task = { event: { id: `evt_${'0'.repeat(24)}`, traceparent }, state: { failures: 0, sequence: 0 } } as Task;

beforeAll(() => {
  trace.setGlobalTracerProvider(new tracing.BasicTracerProvider());
  enableSpans();
});

test.each([
  ['https://chat.example.com/hooks/sesame?key=***', 'https://chat.example.com/hooks/***?key=***'],
  ['amqps://rabbit.example.com/sales?queue=north', 'amqps://rabbit.example.com/sales?queue=north'],
])('the span of an attempt at %s names %s, and no secret', (url, traced) => {
  const endpoint = { id: `ep_${'0'.repeat(16)}`, method: 'POST', url } as Endpoint;
  const { attributes } = startSpan(endpoint, task) as tracing.Span;
  expect(attributes['url.full']).toBe(traced);
  expect(JSON.stringify(attributes)).not.toContain('sesame');
});
