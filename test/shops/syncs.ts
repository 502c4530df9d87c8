import { eventually, type Installation } from '../rig/index.js';
import { hexId, magentoOrder, magentoProduct, shopwareOrder, wooOrder } from './entities.js';
import { newSource, newStore, shopwareMessage, summary, thin } from './harness.js';
import { standIn } from './stand-ins.js';

const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString().slice(0, 19);
const upTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

export function syncTests(installed: () => Installation, closing: { close(): unknown }[]) {
  const connect = async (...[platform, tables]: Parameters<typeof standIn>) => {
    const cw = installed();
    const shop = await standIn(platform, tables);
    closing.push(shop);
    const store = await newStore(cw, closing);
    const source = await newSource(cw, platform, store.id, { ...shop.access, rate_limit_per_second: 500 });
    const logged = (count: number) =>
      eventually(async () => {
        const rows = await cw.sql('SELECT FROM events WHERE source_id = $1', [source.id]);
        expect(rows).toHaveLength(count);
      });
    const ended = () =>
      eventually(
        async () => {
          const [sync] = (await cw.api('GET', `/v1/sources/${source.id}/syncs`)).body.data;
          expect(sync.status).not.toBe('running');
          return sync;
        },
        { timeoutMs: 40_000 },
      );
    const sync = async () => {
      expect((await cw.api('POST', `/v1/sources/${source.id}/syncs`, { since: '2026-01-01' })).status).toBe(202);
      return ended();
    };
    return { cw, shop, store, source, logged, sync, ended };
  };

  test.concurrent('WooCommerce: the command delivers just what was dropped, and a second run nothing', async () => {
    const times = { date_created_gmt: minutesAgo(30), date_modified_gmt: minutesAgo(30) };
    const all = upTo(60).map((id) => wooOrder(id, times));
    const { cw, shop, store, source, logged, sync } = await connect('woocommerce', { order: all });
    for (const order of all) if (![7, 55].includes(order.id)) await source.send(order, 'order.created');
    const paid = { status: 'processing', date_modified_gmt: minutesAgo(20), date_paid_gmt: minutesAgo(20) };
    Object.assign(shop.tables.order[9]!, paid);
    Object.assign(shop.tables.order[10]!, { status: 'on-hold' });
    await store.received(58);
    await logged(58);

    const { code, stdout, stderr } = await cw.cli(['sources', 'sync', source.id, '--since', '2h']);
    expect([code, stdout + stderr]).toEqual([0, expect.stringContaining('60 checked, 5 published')]);
    expect(summary((await store.received(63)).slice(58))).toEqual([
      'order.paid 10',
      'order.placed 55',
      'order.placed 7',
      'order.updated 10',
      'order.updated 11',
    ]);
    await logged(63);
    expect(await sync()).toMatchObject({ status: 'done', checked: 60, published: 0 });
  });

  test.concurrent('Magento: a first load pages through all kinds, and skips what it cannot read', async () => {
    const { store, source, logged, sync } = await connect('magento', {
      order: [...upTo(52).map((id) => magentoOrder(id)), magentoOrder(53, { grand_total: null })],
      product: [magentoProduct(70, 'COAT')],
      customer: [{ id: 3, created_at: '2020-01-01 00:00:00', updated_at: '2026-02-01 00:00:00' }],
    });
    await source.send(thin(1));
    await store.received(1);
    await logged(1);
    expect(await sync()).toMatchObject({ status: 'done', checked: 55, published: 53, skipped: 1 });
    const events = await store.received(54);
    expect(summary(events)).toEqual(
      [...upTo(52).map((id) => `order.placed ${id}`), 'product.created 70', 'customer.updated 3'].sort(),
    );
    expect(events.find(({ type }) => type === 'product.created')!.data.object.stock_quantity).toBe(7);
  });

  test.concurrent('Shopware: a schedule finds the dropped order by itself', async () => {
    const all = upTo(51).map((id) => shopwareOrder(id, { createdAt: `${minutesAgo(5)}.000+00:00` }));
    const { cw, store, source, logged, ended } = await connect('shopware', { order: all });
    for (const order of all.slice(0, 50)) await source.send(shopwareMessage('checkout.order.placed', { order }));
    await store.received(50);
    await logged(50);
    await cw.sql(`UPDATE sources SET created_at = now() - interval '1 hour' WHERE id = $1`, [source.id]);
    await cw.api('PATCH', `/v1/sources/${source.id}`, { sync_interval_seconds: 600 });
    expect(await ended()).toMatchObject({ scheduled: true, status: 'done', checked: 51, published: 1 });
    expect(summary((await store.received(51)).slice(50))).toEqual([`order.placed ${hexId(51)}`]);
  });

  test.concurrent('a sync that the shop refuses fails with the cause', async () => {
    const { cw, shop, source, sync } = await connect('woocommerce');
    const credentials = { ...shop.access.credentials, consumer_secret: 'revoked' };
    await cw.api('PATCH', `/v1/sources/${source.id}`, { credentials });
    expect(await sync()).toMatchObject({ status: 'failed', error: expect.stringContaining('answered with 401') });
  });
}
