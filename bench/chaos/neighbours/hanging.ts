// Receivers that take a request and never answer.
import { setTimeout as sleep } from 'node:timers/promises';
import { some, under, type Checks } from '../checks.js';
import { eventsOf, megabytesIn, untilCounted } from './parts.js';
import { DELIVERY_PROCESS, type Harm, type Scene } from './scene.js';

/** Past the default timeout, so that the moment at which all requests fail together is measured too. */
const HANG_MS = 12_000;

/** One for each port of the receivers. The others are copies: thousands of API calls would take longer than the trial. */
const ORIGINALS = 10;
const COPY = `
  INSERT INTO endpoints SELECT copy.* FROM endpoints original, generate_series(2, $2) n,
    jsonb_populate_record(original, jsonb_build_object('id', 'ep_' || left(md5(original.id || n), 16))) copy
  WHERE original.id = ANY ($1)`;

/** Gives the function that counts the requests which they were sent. */
async function hangingEndpoints(scene: Scene, count: number, options: object = {}): Promise<() => number> {
  let requests = 0;
  const ids = await scene.endpoints(
    ORIGINALS,
    () => requests++,
    () => options,
  );
  await scene.cw.sql(COPY, [ids, count / ORIGINALS]);
  return () => requests;
}

async function flood(scene: Scene, count: number, events: object[], options?: object): Promise<() => Promise<Checks>> {
  const requests = await hangingEndpoints(scene, count, options);
  // The harm is not done until each endpoint has a request, or thousands do.
  const enough = Math.min(count, 2000);
  return async () => {
    await scene.publish(events);
    await Promise.all([sleep(HANG_MS), untilCounted(requests, enough)]);
    return [['requests that hung', requests(), requests() >= enough]];
  };
}

/** Each request has a body of its own, since a field is cut from it. */
export const withheld: Harm = async (scene) => {
  const inflict = await flood(scene, 150, eventsOf(64, 100_000), { withheld_fields: ['data.object.email'] });
  // With a copy of each body for each endpoint it would be 960.
  return async () => [...(await inflict()), under('MB written to `held`', megabytesIn(scene, 'held'), 100)];
};

/** 80 endpoints want 64 sockets each, from a process that may open 4,096 files. */
export const descriptors: Harm = async (scene) => {
  const preload = `--import ${new URL('few-descriptors.js', import.meta.url).href}`;
  await scene.stopDelivery();
  await scene.serve(DELIVERY_PROCESS, { NODE_OPTIONS: `${scene.cw.env.NODE_OPTIONS} ${preload}` });
  return flood(scene, 80, eventsOf(100));
};

export const hanging: Harm = (scene) => flood(scene, 5000, eventsOf(4, 1000));

/** A second delivery process joins and the first one leaves, while requests hang on every partition. */
export const deploys: Harm = async (scene) => {
  const requests = await hangingEndpoints(scene, 10);
  return async () => {
    await scene.publish(eventsOf(5));
    await scene.serve(DELIVERY_PROCESS);
    await scene.publish(eventsOf(5));
    await sleep(3000);
    await scene.stopDelivery();
    await sleep(2000);
    return [some('requests that hung', requests())];
  };
};
