import { closeReceivers, dataOf, range, subscribe } from '../flows/subscribe.js';
import { eventually, freePort, install } from '../rig/index.js';
import { clientOf } from './client.js';
import { erasure } from './erasure.js';
import { feed } from './feed.js';
import { figures } from './figures.js';
import { periods } from './periods.js';
import { repairs } from './repairs.js';
import { repeats } from './repeats.js';
import { resubmissions } from './resubmissions.js';
import { retention } from './retention.js';
import { returning } from './returning.js';
import { search } from './search.js';
import { story } from './story.js';

let cw, api;
beforeAll(async () => {
  cw = await install();
  [api] = await Promise.all([cw.serve(['api', 'audit']), cw.serve(['ingest', 'fanout', 'delivery', 'audit'])]);
});
afterAll(() => Promise.all([cw.stop(), closeReceivers()]));

describe('while everything runs', () => {
  for (const tests of [erasure, feed, figures, repairs, repeats, resubmissions, returning, search, story])
    tests(() => cw);
});

periods(() => cw);

test('a paced replay survives kill -9, is shared by two API processes, and sends each delivery once', async () => {
  const root = clientOf(cw);
  const erp = await subscribe(cw, () => 400);
  await erp.publishMany(60);
  await erp.logged({ failed: 60 });
  const forgotten = await subscribe(cw, () => 400);
  await forgotten.publish();
  await forgotten.logged({ failed: 1 });
  const job = await root.post(`/v1/endpoints/${erp.id}/replay`, { per_second: 10 });
  expect(job).toMatchObject({ status: 'running', total: 60 });
  await eventually(async () => expect((await root.get(`/v1/jobs/${job.id}`)).processed).toBeGreaterThan(0));
  await api.kill();
  // As if the process had died between a deletion and its job.
  await cw.sql('UPDATE endpoints SET deleted_at = now() WHERE id = $1', [forgotten.id]);
  expect(await cw.sql('SELECT status FROM jobs WHERE id = $1', [job.id])).toEqual([{ status: 'running' }]);
  await Promise.all([cw.serve(['api']), cw.serve(['api'], { CARTWIRE_API_PORT: String(await freePort()) })]);

  const done = await root.finished(job);
  expect(done).toMatchObject({ processed: 60, affected: 60 });
  expect(Date.parse(done.finished_at) - Date.parse(done.created_at)).toBeGreaterThan(5500);
  await forgotten.logged({ cancelled: 1 });
  await erp.arrived(120);
  await erp.logged({ failed: 60 });
  expect(
    erp.requests
      .slice(60)
      .map((request) => dataOf(request).n)
      .sort((a, b) => a - b),
  ).toEqual(range(60));
});

retention(() => cw);
