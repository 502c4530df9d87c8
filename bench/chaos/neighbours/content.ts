// Settings with which a delivery cannot be judged or made.
import { setTimeout as sleep } from 'node:timers/promises';
import { ask, countLogged, range } from '../../load/endpoints.js';
import { zero } from '../checks.js';
import { countListed, eventsOf, reaches, takeAll } from './parts.js';
import type { Harm, Scene } from './scene.js';

const BUDGET = /limit of 500,000 steps/;
const NESTED_LOOPS = 'data.lines.all(a, data.lines.all(b, a.quantity == b.quantity))';

const linesOf = (count: number) => range(count).map((n) => ({ sku: `MUG-${n}`, quantity: 1, total: '19.90' }));
const countHeld = (scene: Scene, id: string, reason?: RegExp) =>
  countListed(scene, `/v1/deliveries?endpoint_id=${id}&status=held`, reason);

/** Two nested loops over an order of 6,000 lines. */
export const filter: Harm = async (scene) => {
  const [id] = await scene.endpoints(1, takeAll, () => ({ filter: NESTED_LOOPS }));
  return async () => {
    for (const lines of range(10).map(() => linesOf(6000)))
      await Promise.all([scene.publish([{ data: { lines } }]), sleep(400)]);
    return [await reaches('held, naming the limit', () => countHeld(scene, id!, BUDGET), 10)];
  };
};

/** The same loops in a conversion, for one event in each batch of 50. */
export const conversion: Harm = async (scene) => {
  const { cw } = scene;
  const definition = { type: 'invoice.issued', schema: { type: 'object' } };
  await ask(cw, 'POST', '/v1/event-types', definition);
  const ids = await scene.endpoints(1, takeAll, () => ({ batch: { max_events: 50 } }));
  const downgrade = [{ op: 'set', path: 'data.even', expression: NESTED_LOOPS }];
  await ask(cw, 'POST', '/v1/event-types', { ...definition, downgrade, example: { lines: [] } });
  const batch = range(50).map((n) => ({
    type: definition.type,
    schema_version: 2,
    data: { lines: linesOf(n === 25 ? 6000 : 1) },
  }));
  return async () => {
    for (let sent = 0; sent < 5; sent++) await Promise.all([scene.publish(batch), sleep(800)]);
    return [
      await reaches('others of the batches delivered', () => countLogged(cw, ids, 'delivered'), 5 * 49),
      await reaches('held, naming the limit', () => countHeld(scene, ids[0]!, BUDGET), 5),
    ];
  };
};

/** 20 endpoints whose templates use up their budget on every event, and one whose template is quick. */
export const template: Harm = async (scene) => {
  const body =
    '{% for a in (1..1000) %}{% for b in (1..1000) %}{% assign c = b | times: 1.19 %}{% endfor %}{% endfor %}';
  const [id] = await scene.endpoints(20, takeAll, () => ({ template: { content_type: 'text/plain', body } }));
  const quick = await scene.endpoints(1, takeAll, () => ({ template: { body: '{{ data | json }}' } }));
  return async () => {
    for (let sent = 0; sent < 10; sent++) await Promise.all([scene.publish(eventsOf(4)), sleep(500)]);
    return [
      await reaches('delivered with the quick template', () => countLogged(scene.cw, quick, 'delivered'), 40),
      await reaches('held, naming the cause', () => countHeld(scene, id!, /template_(error|busy)/), 40),
    ];
  };
};

/** One endpoint's secrets cannot be decrypted. */
export const secret: Harm = async (scene) => {
  const { cw } = scene;
  let requests = 0;
  const [id] = await scene.endpoints(1, () => requests++);
  return async () => {
    await cw.sql(`UPDATE endpoints SET secrets = left(secrets, -8) || 'AAAAAAAA' WHERE id = $1`, [id]);
    await scene.publish(eventsOf(10));
    return [
      await reaches('held, naming the cause', () => countHeld(scene, id!, /decrypt/), 10),
      zero('sent', requests),
    ];
  };
};
