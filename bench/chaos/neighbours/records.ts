// Records that Kafka does not take, or that their reader cannot use.
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { LIMITS } from '#contracts';
import { countLogged, range } from '../../load/endpoints.js';
import { countListed, eventsOf, produce, reaches, takeAll } from './parts.js';
import type { Harm } from './scene.js';

/** The steps of one batch, each with its URL, are together larger than a record may be. */
export const longUrl: Harm = async (scene) => {
  const ids = await scene.endpoints(1, takeAll, (url) => ({
    url: `${url}/`.padEnd(4000, 'x'),
    batch: { max_events: 1000, max_wait_ms: 1000 },
  }));
  return async () => {
    for (const events of range(3).map(() => eventsOf(1000))) await scene.publish(events);
    return [await reaches('delivered', () => countLogged(scene.cw, ids, 'delivered'), 3000)];
  };
};

/** The broker refuses one store's dead letters, until an operator raises the topic's limit again. */
export const refusedWrite: Harm = async (scene) => {
  const { cw, servers } = scene;
  await scene.endpoints(1, (_, answer) => answer(400));
  const countLetters = async () => {
    const partitions = await servers.asAdmin((admin) => admin.fetchTopicOffsets(cw.topic('dlq')));
    return partitions.reduce((sum, { high }) => sum + Number(high), 0);
  };
  const limitTo = (bytes: number) => {
    const configEntries = [{ name: 'max.message.bytes', value: String(bytes) }];
    const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: cw.topic('dlq'), configEntries }];
    return servers.asAdmin((admin) => admin.alterConfigs({ validateOnly: false, resources }));
  };
  const countComplaints = async () => {
    const answer = await fetch(`http://127.0.0.1:${scene.delivery.opsPort}/readyz`);
    return Number((await answer.text()).includes(cw.topic('dlq')) && !answer.ok);
  };
  await limitTo(10_000);
  return async () => {
    const before = await countLetters();
    await scene.publish(eventsOf(3, 50_000));
    const unready = await reaches('not ready, naming the topic', countComplaints, 1);
    await sleep(4000);
    await limitTo(LIMITS.recordBytes);
    return [unready, await reaches('on dlq once it is mended', async () => (await countLetters()) - before, 3)];
  };
};

/** Three bytes that begin like a record of a later format, on each partition of every kind of internal topic. */
export const strayBytes: Harm = (scene) => async () => {
  const topics = ['events.order', 'deliveries', 'held', 'retry.5s', 'attempts'];
  const messages = range(2).map((partition) => ({ partition, value: Buffer.from('089601', 'hex') }));
  await produce(
    scene,
    topics.map((topic) => ({ topic, messages })),
  );
  return [await reaches('set aside', () => countListed(scene, '/v1/rejected'), 2 * topics.length)];
};
