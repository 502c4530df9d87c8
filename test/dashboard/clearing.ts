import { clientOf } from '../api/client.js';
import { eventually, type Installation } from '../rig/index.js';

/** For a test that counts what a page lists. The failures of an endpoint leave the DLQ with it. */
export async function deleteAllEndpoints(cw: Installation): Promise<void> {
  const root = clientOf(cw);
  for (const { id } of await root.all('/v1/endpoints?limit=100')) await root.remove(`/v1/endpoints/${id}`);
  await eventually(async () => expect((await root.get('/v1/deliveries?status=failed')).data).toEqual([]));
}

export async function dismissAllRejected(cw: Installation): Promise<void> {
  const root = clientOf(cw);
  await root.finished(await root.post('/v1/rejected/dismiss', {}));
}
