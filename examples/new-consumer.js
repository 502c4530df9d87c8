// A consumer of Cartwire's order topic that no producer knows of: it records each placed order as one sale.
// See docs/topics.md for how to run it.
import { propagation, ROOT_CONTEXT, SpanKind, trace } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { domainTopicOf } from 'cartwire/contracts';
import kafkajs from 'kafkajs';
import { decompressFrameSync } from 'lz4-napi';
import pg from 'pg';

/** @import { Dto, Envelope } from 'cartwire/contracts' */

const { CARTWIRE_KAFKA_BROKERS = '127.0.0.1:9092', CARTWIRE_TOPIC_PREFIX = 'cartwire', DATABASE_URL } = process.env;
if (!DATABASE_URL) throw new Error('Set DATABASE_URL to the Postgres that will hold the sales.');

const telemetry = new NodeSDK({ serviceName: 'sales', metricReaders: [], logRecordProcessors: [] });
telemetry.start();
const tracer = trace.getTracer('sales');

const database = new pg.Pool({ connectionString: DATABASE_URL });
await database.query('CREATE TABLE IF NOT EXISTS sales (event_id text PRIMARY KEY, store_id text, total text)');

/**
 * Kafka delivers at least once, and shops repeat themselves. The event's id as the key makes a repeat do nothing.
 * @param {Envelope<{ object?: Dto<'order'> }>} event
 */
async function recordSale({ id, store_id, data }) {
  const values = [id, store_id, data.object?.total];
  const { rowCount } = await database.query('INSERT INTO sales VALUES ($1, $2, $3) ON CONFLICT DO NOTHING', values);
  return rowCount ? 'recorded' : 'repeat';
}

/** @param {import('kafkajs').EachMessagePayload} record */
async function eachMessage({ message }) {
  const event = JSON.parse(String(message.value));
  if (event.type !== 'order.placed') return;
  const parent = propagation.extract(ROOT_CONTEXT, { traceparent: String(message.headers?.traceparent) });
  const span = tracer.startSpan('record sale', { kind: SpanKind.CONSUMER }, parent);
  const outcome = await recordSale(event).finally(() => span.end());
  console.log(`${outcome} ${event.id} in trace ${span.spanContext().traceId}`);
}

// Cartwire's topics are compressed with lz4, which kafkajs does not bring along.
kafkajs.CompressionCodecs[kafkajs.CompressionTypes.LZ4] = () => ({ decompress: decompressFrameSync });
const kafka = new kafkajs.Kafka({ brokers: CARTWIRE_KAFKA_BROKERS.split(','), logLevel: kafkajs.logLevel.WARN });
const consumer = kafka.consumer({ groupId: `${CARTWIRE_TOPIC_PREFIX}.sales`, maxWaitTimeInMs: 500 });
await consumer.connect();
await consumer.subscribe({ topic: `${CARTWIRE_TOPIC_PREFIX}.${domainTopicOf('order.placed')}`, fromBeginning: true });
await consumer.run({ eachMessage });

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, async () => {
    await consumer.disconnect();
    await database.end();
    await telemetry.shutdown().catch((error) => console.error(`could not export the last spans: ${error}`));
  });
