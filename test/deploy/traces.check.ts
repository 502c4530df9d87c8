import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  eventually,
  freePort,
  install,
  kcat,
  receive,
  scratchDir,
  type Installation,
  type Receiver,
} from '../rig/index.js';
import { daemon, endDaemons } from './rig/daemon.js';
import { jaeger } from './rig/tools.js';

interface Span {
  spanID: string;
  operationName: string;
  processID: string;
  references: { spanID: string }[];
  tags: { key: string; value: unknown }[];
}

const SHOP_SPAN = '00f067aa0ba902b7';
const MARKER = 'marker-that-must-not-leak';

const scratch = scratchDir();
let cw: Installation;
let receiver: Receiver;
let answer = 200;
let queryUrl: string;
let endpoint: { id: string; secret: string };

const traceparentOf = (traceId: string, flags = '01') => `00-${traceId}-${SHOP_SPAN}-${flags}`;
const newTraceId = () => randomBytes(16).toString('hex');
const traceText = async (id: string) => (await fetch(`${queryUrl}/api/traces/${id}`)).text();
const tagsOf = ({ tags }: Span) => Object.fromEntries(tags.map(({ key, value }) => [key, value]));

async function startJaeger(binary: string, otlpPort: number): Promise<void> {
  const [http, grpc] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const config = {
    receivers: { otlp: { protocols: { http: { endpoint: `127.0.0.1:${otlpPort}` } } } },
    exporters: { jaeger_storage_exporter: { trace_storage: 'memory' } },
    extensions: {
      jaeger_storage: { backends: { memory: { memory: { max_traces: 1000 } } } },
      jaeger_query: { storage: { traces: 'memory' }, http: { endpoint: http }, grpc: { endpoint: grpc } },
    },
    service: {
      extensions: ['jaeger_storage', 'jaeger_query'],
      pipelines: { traces: { receivers: ['otlp'], exporters: ['jaeger_storage_exporter'] } },
      telemetry: { metrics: { level: 'none' } },
    },
  };
  writeFileSync(join(scratch.path, 'jaeger.yaml'), JSON.stringify(config));
  const { output } = daemon(binary, ['--config', join(scratch.path, 'jaeger.yaml')], {
    env: { OTEL_TRACES_SAMPLER: 'always_off' },
  });
  await eventually(() => expect(output()).toContain('Everything is ready'));
  queryUrl = `http://${http}`;
}

async function deliveryOf(eventId: string, status: string): Promise<{ id: string }> {
  const path = `/v1/deliveries?event_id=${eventId}&status=${status}`;
  return eventually(async () => {
    const { data } = (await cw.api('GET', path)).body;
    expect(data).toHaveLength(1);
    return data[0];
  });
}

async function publish(traceparent?: string): Promise<string> {
  const event = { type: 'order.placed', data: { note: MARKER } };
  return (await cw.publish(event, { headers: traceparent ? { traceparent } : {} })).body.id;
}

beforeAll(async () => {
  const binary = await jaeger();
  const otlpPort = await freePort();
  cw = await install({
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${otlpPort}`,
      OTEL_BSP_SCHEDULE_DELAY: '100',
      OTEL_TRACES_SAMPLER: 'parentbased_always_off',
    },
  });
  await Promise.all(['ingest', 'fanout', 'delivery', 'audit', 'api'].map((name) => cw.serve([name])));
  receiver = await receive(() => answer);
  ({ body: endpoint } = await cw.api('POST', '/v1/endpoints', {
    url: `${receiver.url}/erp?key=${MARKER}`,
    headers: { 'x-api-key': MARKER },
    retry_schedule_seconds: [1, 1],
  }));
  // No collector is there yet, and that must not stand in an event's way.
  await deliveryOf(await publish(traceparentOf(newTraceId())), 'delivered');
  await startJaeger(binary, otlpPort);
});

afterAll(async () => {
  await Promise.all([endDaemons(), cw?.stop(), receiver?.close()]);
  scratch.remove();
});

test("one trace runs from the shop's traceparent through each attempt, the DLQ and a replay", async () => {
  const traceId = newTraceId();
  answer = 500;
  const eventId = await publish(traceparentOf(traceId));
  const delivery = await deliveryOf(eventId, 'failed');
  answer = 200;
  await cw.api('POST', `/v1/deliveries/${delivery.id}/replay`);
  await deliveryOf(eventId, 'delivered');

  const spans = await eventually(async () => {
    const [{ spans, processes }] = JSON.parse(await traceText(traceId)).data;
    expect(spans.map((span: Span) => `${processes[span.processID].serviceName} ${span.operationName}`).sort()).toEqual([
      // One for the event, one for each attempt, and one for the step that begins the replay.
      ...Array(6).fill('cartwire-audit audit'),
      ...Array(4).fill('cartwire-delivery POST'),
      'cartwire-delivery dead-letter',
      'cartwire-fanout fanout',
      'cartwire-ingest ingest',
    ]);
    return spans as Span[];
  });
  const known = [SHOP_SPAN, ...spans.map(({ spanID }) => spanID)];
  for (const { references } of spans) expect(known).toContain(references[0]?.spanID);

  const attempts = spans.filter(({ operationName }) => operationName === 'POST');
  expect(attempts.map((span) => tagsOf(span)['http.response.status_code']).sort()).toEqual([200, 500, 500, 500]);
  for (const span of spans)
    expect(tagsOf(span)).toMatchObject(
      attempts.includes(span)
        ? { 'http.request.method': 'POST', 'server.address': '127.0.0.1', 'server.port': receiver.port }
        : { 'messaging.system': 'kafka', 'messaging.message.id': eventId },
    );
  const sent = receiver.requests.filter(({ headers }) => headers['webhook-id'] === eventId);
  expect(sent.map(({ headers }) => headers.traceparent).sort()).toEqual(
    attempts.map(({ spanID }) => `00-${traceId}-${spanID}-01`).sort(),
  );
  const text = await traceText(traceId);
  for (const secret of [MARKER, endpoint.secret, cw.token]) expect(text).not.toContain(secret);
});

test("sampling follows OTEL_TRACES_SAMPLER, and a Kafka record's traceparent counts too", async () => {
  const eventId = await publish();
  await deliveryOf(eventId, 'delivered');
  const { headers } = receiver.requests.find((request) => request.headers['webhook-id'] === eventId)!;
  const [, unsampled, , flags] = String(headers.traceparent).split('-');
  expect(flags).toBe('00');

  const sampled = newTraceId();
  const event = { type: 'order.paid', data: {} };
  await kcat.produce(cw.brokers, cw.topic('inbox'), [event], { headers: { traceparent: traceparentOf(sampled) } });
  await eventually(async () => expect(JSON.parse(await traceText(sampled)).data[0].spans).toHaveLength(5));
  expect(await traceText(unsampled!)).toContain('trace not found');
});
