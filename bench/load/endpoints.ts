import pLimit from 'p-limit';
import { eventually, type Installation } from '../../test/rig/index.js';
import { range } from '../../test/rig/range.js';

export { range };

/** An API call that has to work. */
export async function ask<Answer = { id: string }>(
  cw: Installation,
  method: string,
  path: string,
  body?: unknown,
): Promise<Answer> {
  const reply = await cw.api(method, path, body);
  if (reply.status >= 300) throw new Error(`${method} ${path} answered ${reply.status}: ${reply.text}`);
  return reply.body as Answer;
}

/** Posts `count` things to a list route, and gives their ids. */
export const createAll = (
  cw: Installation,
  path: string,
  count: number,
  bodyOf: (index: number) => object,
): Promise<string[]> => pLimit(4).map(range(count), async (index) => (await ask(cw, 'POST', path, bodyOf(index))).id);

/** How many deliveries of these endpoints the log has in a status. */
export async function countLogged(cw: Installation, endpointIds: readonly string[], status: string): Promise<number> {
  const [row] = await cw.sql<{ count: number }>(
    'SELECT count(*) FROM deliveries WHERE endpoint_id = ANY ($1) AND status = $2',
    [endpointIds, status],
  );
  return row!.count;
}

export const untilLogged = (
  cw: Installation,
  endpointIds: readonly string[],
  status: string,
  count: number,
  timeoutMs = 120_000,
): Promise<void> =>
  eventually(
    async () => {
      const logged = await countLogged(cw, endpointIds, status);
      if (logged < count) throw new Error(`the log has ${logged} of ${count} deliveries as ${status}`);
    },
    { timeoutMs, everyMs: Math.max(200, count / 300) },
  );
