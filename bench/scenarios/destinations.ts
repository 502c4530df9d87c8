import { setTimeout as sleep } from 'node:timers/promises';
import { startDestinationServers, type Box, type DestinationServer } from '../../test/rig/destinations/index.js';
import type { Installation } from '../../test/rig/index.js';
import { ask, countLogged, createAll, range, untilLogged } from '../load/endpoints.js';
import { orderMaker } from '../load/orders.js';
import type { Stack } from '../stack.js';
import { compare, SECONDS } from './rates.js';
import { byHttp } from './ways.js';

const ENDPOINTS = 10;
/** What may be undelivered, beyond one second's deliveries. The log, by which this is told, is a little behind. */
const AHEAD = 1000;
const POLL_MS = 200;

const countIn = async (box: Box) => box.count?.() ?? (await box.read()).length;

/** As the plain trial, but the log counts the deliveries, so that no reader takes the processor meanwhile. */
async function rateTo(cw: Installation, name: string, side: DestinationServer): Promise<number> {
  const storeIds = await createAll(cw, '/v1/stores', ENDPOINTS, (index) => ({ id: `${name}-${index}`, name }));
  const boxes: Box[] = [];
  for (const id of storeIds) boxes.push(await side.box(id));
  const ids = await createAll(cw, '/v1/endpoints', ENDPOINTS, (index) => ({
    ...boxes[index]!.endpoint,
    store_ids: [storeIds[index]],
  }));
  const way = await byHttp()(cw, storeIds);
  const orderOf = orderMaker(1000);
  let published = 0;

  async function flood(seconds: number): Promise<number> {
    const [start, before] = [performance.now(), published];
    const elapsed = () => (performance.now() - start) / 1000;
    let most = before + AHEAD;
    const watch = async () => {
      while (elapsed() < seconds) {
        await sleep(POLL_MS);
        const delivered = await countLogged(cw, ids, 'delivered');
        most = delivered + AHEAD + (delivered - before) / elapsed();
      }
    };
    const publish = (number: number) =>
      way.send([
        { number, type: 'order.kind0', store: number % ENDPOINTS, entity: String(number), order: orderOf(number) },
      ]);
    const publisher = async () => {
      while (elapsed() < seconds) await (published < most ? publish(++published) : sleep(10));
    };
    await Promise.all([watch(), ...range(way.parallel).map(publisher)]);
    await untilLogged(cw, ids, 'delivered', published);
    return Math.round((published - before) / elapsed());
  }

  try {
    await flood(SECONDS / 2);
    const rate = await flood(SECONDS);
    let arrived = 0;
    for (const box of boxes) arrived += await countIn(box);
    if (arrived < published) throw new Error(`${name} has ${arrived} of ${published} events`);
    return rate;
  } finally {
    way.close();
    for (const id of ids) await ask(cw, 'DELETE', `/v1/endpoints/${id}`);
  }
}

export async function destinations({ cw }: Stack): Promise<void> {
  const { kafka, rabbitmq, sqs, sftp, stop } = await startDestinationServers();
  await compare(cw, {
    'to Kafka topics': () => rateTo(cw, 'kafka', kafka),
    'to durable RabbitMQ queues': () => rateTo(cw, 'rabbitmq', rabbitmq),
    'to SQS queues of moto, which is the limit': () => rateTo(cw, 'sqs', sqs),
    'to SFTP folders, a synced file for each event': () => rateTo(cw, 'sftp', sftp),
  }).finally(stop);
}
