import { setTimeout as sleep } from 'node:timers/promises';
import { deferred } from '#runtime';
import { eventually } from '../rig/index.js';
import { dataOf, range } from './subscribe.js';

const ENTITIES = 10;

/** Sends as a shop does: again and again, until it is accepted. */
export const publishUntilAccepted = (cw, events) =>
  eventually(async () => expect((await cw.publish(events)).status).toBe(202), { timeoutMs: 90_000 });

/** Publishes the next event of ten entities, five times a second. `stop` gives the data of all that was published. */
export function startShop(name, type, send) {
  const published = [];
  let isStopped = false;
  const publishing = (async () => {
    for (let n = 0; !isStopped; n++) {
      const items = range(ENTITIES).map((index) => ({ entity: `${name}-${index}`, n }));
      const events = items.map((data) => ({
        type,
        entity_id: data.entity,
        idempotency_key: `${data.entity}-${n}`,
        data,
      }));
      await Promise.all([send(events), sleep(200)]);
      published.push(...items);
    }
  })();
  return {
    async stop() {
      isStopped = true;
      await publishing;
      return published;
    },
  };
}

/** A receiver's answer that can be held back, so that a test knows of requests that are open. */
export function answerGate(answer = () => 200) {
  let opening;
  const held = [];
  return {
    held,
    async answer(request) {
      if (opening) held.push(request);
      await opening?.promise;
      return answer(request);
    },
    /** Holds every answer from now on, and resolves once one request waits. */
    close() {
      opening = deferred();
      return eventually(() => expect(held).not.toEqual([]));
    },
    open() {
      opening.resolve();
      opening = undefined;
    },
  };
}

/** Each entity's events have all arrived, in their order. One may come again only before the next has come. */
export function expectInOrder({ requests }, published) {
  const arrived = requests.map(dataOf);
  for (const name of new Set(published.map(({ entity }) => entity))) {
    const numbersIn = (items) => items.filter(({ entity }) => entity === name).map(({ n }) => n);
    const numbers = numbersIn(arrived).filter((n, index, all) => n !== all[index - 1]);
    expect([name, numbers]).toEqual([name, numbersIn(published)]);
  }
}
