import { setTimeout as sleep } from 'node:timers/promises';
import {
  KINDS,
  startDestinationServers,
  type Box,
  type DestinationServer,
} from '../../../test/rig/destinations/index.js';
import type { Installation } from '../../../test/rig/index.js';
import { countLogged, createAll, untilLogged } from '../../load/endpoints.js';
import { orderNumbers } from '../../load/orders.js';
import { some, zero, type Checks } from '../checks.js';
import { Cluster } from '../cluster.js';
import { Shop } from '../shop.js';
import { withLedger } from '../sqs-ledger.js';
import type { Fault } from '../under-load.js';
import { quickRetries } from '../witness.js';

const ROUND = { events: 3000, perSecond: 600, endpoints: KINDS.length };
const SETTLING_MS = 90_000;
/** An SFTP server is back so soon that otherwise no attempt need meet its absence. */
const DOWN_MS = 1000;
const NAMES = { kafka: 'Kafka', rabbitmq: 'RabbitMQ', sqs: 'SQS, by what moto confirmed', sftp: 'SFTP' };

function isWhole(body: Buffer): boolean {
  try {
    return Boolean(JSON.parse(body.toString()));
  } catch {
    return false;
  }
}

async function judge(cw: Installation, name: string, box: Box, endpointId: string, events: number): Promise<Checks> {
  const arrived = await box.read();
  const whole = arrived.filter(({ body }) => isWhole(body));
  const orders = new Set(whole.flatMap(({ body }) => [...orderNumbers(body)]));
  const [failed] = await cw.sql<{ count: number }>(
    'SELECT count(*) FROM attempts WHERE endpoint_id = $1 AND status_code IS DISTINCT FROM 200',
    [endpointId],
  );
  return [
    zero(`${name}: lost`, events - orders.size),
    zero(`${name}: not whole`, arrived.length - whole.length),
    zero(`${name}: not logged as delivered`, events - (await countLogged(cw, [endpointId], 'delivered'))),
    some(`${name}: attempts that failed`, failed!.count),
    [`${name}: duplicates`, whole.length - orders.size, whole.length - orders.size < events / 4],
  ];
}

async function crash(side: DestinationServer): Promise<void> {
  await side.kill();
  await sleep(DOWN_MS);
  await side.restart();
}

/** Each fault comes in the middle of a round of load, once the destinations have caught up with the round before. */
async function harm(cluster: Cluster, sides: DestinationServer[]): Promise<Checks> {
  const { cw } = cluster;
  const boxes = await Promise.all(sides.map((side) => side.box('orders')));
  const ids = await createAll(cw, '/v1/endpoints', boxes.length, (index) => ({
    ...boxes[index]!.endpoint,
    event_types: [`order.kind${index}`],
    ...quickRetries(1),
  }));
  const killDestinations = () => Promise.all(sides.map(crash));
  const killDelivery = () => cluster.restart('delivery', 0, 'kill');
  const faults: Fault[] = [
    ['kill -9 every destination', killDestinations],
    ['kill -9 delivery', killDelivery],
    ['kill -9 every destination and delivery', () => Promise.all([killDestinations(), killDelivery()])],
  ];

  let published = 0;
  for (const [name, inflict] of faults) {
    const shop = new Shop(cluster, { ...ROUND, events: published + ROUND.events }, published);
    await untilLogged(cw, ids, 'delivered', published + ROUND.events / 6);
    console.log(`  at ${shop.published} of ${published + ROUND.events} published: ${name}`);
    await Promise.all([inflict(), shop.done]);
    published += ROUND.events;
    // What is still missing then is counted below.
    await untilLogged(cw, ids, 'delivered', published, SETTLING_MS).catch(() => undefined);
  }
  const share = published / boxes.length;
  return (await Promise.all(KINDS.map((kind, at) => judge(cw, NAMES[kind], boxes[at]!, ids[at]!, share)))).flat();
}

export async function destinations(): Promise<Checks> {
  const { kafka, rabbitmq, sqs, sftp, stop } = await startDestinationServers();
  const ledger = await withLedger(sqs);
  try {
    return await Cluster.run({ brokers: 1, copies: 1 }, (cluster) => harm(cluster, [kafka, rabbitmq, ledger, sftp]));
  } finally {
    await Promise.all([ledger.stop(), stop()]);
  }
}
