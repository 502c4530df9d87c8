import { subscribe } from '../flows/subscribe.js';
import { eventually, type Installation } from '../rig/index.js';
import { clientOf } from './client.js';

export const total = ({ data }, name = 'succeeded') => data.reduce((sum, point) => sum + point[name], 0);

/** The overview and its charts. */
export function figures(installation: () => Installation): void {
  test.concurrent("a store's key counts its own events at an endpoint for all stores, and sees its pause", async () => {
    const cw = installation();
    const root = clientOf(cw);
    await root.post('/v1/stores', { id: 'counted', name: 'Counted' });
    const erp = await subscribe(cw, ({ body }) => (body.includes('"bad"') ? 400 : 200));
    const events = [{}, {}, { data: { bad: true } }];
    await erp.publishAll([...events, ...events, ...events.map((event) => ({ ...event, store_id: 'counted' }))]);
    await erp.logged({ delivered: 6, failed: 3 });
    await root.patch('/v1/stores/counted', { paused: true });

    const viewer = await root.as({ role: 'viewer', store_ids: ['counted'] });
    await eventually(async () => {
      const [overview, stats] = [await viewer.get('/v1/overview'), await viewer.get('/v1/stats')];
      expect(overview).toMatchObject({
        endpoint_count: 0,
        dlq_size: 1,
        paused_stores: [{ id: 'counted', name: 'Counted' }],
      });
      expect([total(stats), total(stats, 'failed')]).toEqual([2, 1]);
    });
    const shared = (await viewer.get('/v1/overview?limit=1000')).shared_endpoints.find(({ id }) => id === erp.id);
    expect(shared).toMatchObject({ succeeded_last_hour: 2, failed_last_hour: 1, dlq_size: 1 });
    expect(shared).not.toHaveProperty('url');
  });

  test.concurrent('a span of failures is exact at both ends, by the time of failing', async () => {
    const cw = installation();
    const erp = await subscribe(cw, () => 400);
    await erp.publish();
    await erp.logged({ failed: 1 });
    const [{ updated_at }] = await erp.deliveries();
    const found = async (name: string, ms: number) =>
      (await erp.deliveries(`${name}=${Date.parse(updated_at) + ms}`)).length;
    expect(
      await Promise.all([
        found('failed_since', 0),
        found('failed_since', 1),
        found('failed_until', 0),
        found('failed_until', 1),
      ]),
    ).toEqual([1, 0, 0, 1]);
  });
}
