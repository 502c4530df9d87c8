import { crc32 } from 'node:zlib';
import { writePack } from '#contracts';
import { kafkaOf } from './kafka-admin.js';

export const partitionOf = (cw, endpointId) => crc32(endpointId) % Number(cw.env.CARTWIRE_KAFKA_PARTITIONS);

/** Two endpoints, one on each of two partitions, so that each of two delivery processes owns one. */
export async function onEachPartition(cw, make) {
  const made = [];
  while (!made[0] || !made[1]) {
    const erp = await make();
    made[partitionOf(cw, erp.id)] ??= erp;
  }
  return made;
}

/** A logged event's first send. `repeat` puts it onto `deliveries` again, as if fanout's record were still unread. */
export const firstSendOf = (cw, endpointId, eventId) =>
  recordOf(cw, endpointId, eventId, { sequence: 0, failures: 0, settings_version: 0 });

/** The retry after a first attempt. `repeat` puts it onto `deliveries`, as the end of its wait would. */
export const firstRetryOf = (cw, endpointId, eventId) =>
  recordOf(cw, endpointId, eventId, { sequence: 1, failures: 1 });

async function recordOf(cw, endpointId, eventId, progress) {
  const [{ accepted_at, ...row }] = await cw.sql(
    'SELECT id, type, store_id, accepted_at, traceparent, body FROM events WHERE id = $1',
    [eventId],
  );
  const event = { ...row, accepted_at: accepted_at.getTime(), entity: 'default/order/1', partition: 0, offset: 0 };
  const delivery = { event, endpoint_id: endpointId, ...progress };
  const repeat = async () => {
    const producer = kafkaOf(cw).producer({ createPartitioner: () => () => partitionOf(cw, endpointId) });
    await producer.connect();
    await producer.send({ topic: cw.topic('deliveries'), messages: [{ value: writePack('deliveries', [delivery]) }] });
    await producer.disconnect();
  };
  return { repeat };
}
