import { eventually } from '../rig/index.js';
import { dataOf, subscribe } from './subscribe.js';

/**
 * An ordered endpoint that has answered one event quickly, so that its next ones are sent ahead of their rows. That
 * first event is `{ n: -1 }`. `tell` publishes the next of the entity `a`, and `heard` has the numbers of those.
 */
export async function subscribePromptOrdered(cw, answer, options = {}) {
  const answerLater = (request, response) => (dataOf(request).n < 0 ? 200 : answer(request, response));
  const erp = await subscribe(cw, answerLater, { ordering: 'entity', timeout_ms: 30_000, ...options });
  const rows = () => cw.sql('SELECT state FROM backlog WHERE endpoint_id = $1 ORDER BY place', [erp.id]);
  const firstId = await erp.publish({ entity_id: 'a', data: { n: -1 } });
  await erp.logged({ delivered: 1 });
  await eventually(async () => expect(await rows()).toEqual([]));
  let next = 0;
  return {
    ...erp,
    firstId,
    rows,
    tell: () => erp.publish({ entity_id: 'a', data: { n: next++ } }),
    heard: () => erp.requests.slice(1).map((request) => dataOf(request).n),
  };
}
