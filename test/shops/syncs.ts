import { eventually, type Installation } from '../rig/index.js';
import { listingShop, minutesAgo, rows } from './listing-shop.js';
import { LONG_AGO, syncedSource } from './synced-source.js';

const paidAt = (time) => ({ status: 'processing', date_modified_gmt: time, date_paid_gmt: time });
const never = () => new Promise(() => undefined);

export function syncTests(installed: () => Installation, closing: { close(): unknown }[]) {
  const connect = (tables = {}, options = {}) => syncedSource(installed(), closing, tables, options);

  test.concurrent('the command delivers just what was dropped, and a second run nothing', async () => {
    const { cw, shop, source, announce, sync, news } = await connect({ orders: rows(60, minutesAgo(30)) });
    for (const order of shop.orders) if (![7, 55].includes(order.id)) await announce(order);
    await news(58);
    Object.assign(shop.orders[9], paidAt(minutesAgo(20)));
    Object.assign(shop.orders[10], { status: 'on-hold' });

    const { code, stdout, stderr } = await cw.cli(['sources', 'sync', source.id, '--since', '2h']);
    expect([code, stdout + stderr]).toEqual([0, expect.stringContaining('60 checked, 5 published')]);
    expect((await news(5)).join()).toBe(
      'order.paid 10,order.placed 55,order.placed 7,order.updated 10,order.updated 11',
    );
    expect(await sync()).toMatchObject({ status: 'done', checked: 60, published: 0, missed: 0 });
  });

  test.concurrent('a first load tells what a sync had only noted, and skips what it cannot read', async () => {
    const { shop, sync, news } = await connect({ products: rows(52, LONG_AGO), customers: rows(1, LONG_AGO) });
    shop.products[3].stock_quantity = 'a lot';
    expect(await sync('2025-01-01')).toMatchObject({ checked: 53, published: 0, skipped: 1 });
    expect(await sync()).toMatchObject({ status: 'done', checked: 53, published: 52, missed: 0, skipped: 1 });
    expect((await news(52)).filter((name) => !name.startsWith('product.created'))).toEqual(['customer.created 1']);
  });

  test.concurrent.each([
    ['its webhooks', null, ['order.placed 1', 'order.placed 4', 'order.updated 3']],
    ['its first load', '2010-01-01', ['order.placed 4', 'order.updated 3']],
  ])('a sync past the retention does not repeat what 0.1.0 told from %s', async (_, formerSince, expected) => {
    const daysAgo = (days: number) => minutesAgo(days * 24 * 60);
    const orders = [LONG_AGO, daysAgo(60), daysAgo(60), daysAgo(10)].map((time, place) => rows(4, time)[place]);
    Object.assign(orders[2], paidAt(daysAgo(59)), { date_modified_gmt: daysAgo(5) });
    const { cw, shop, source, sync, news } = await connect({ orders });
    // The source is 100 days old, was upgraded an hour ago, and its log reaches back 30 days.
    await cw.sql(`UPDATE sources SET created_at = now() - interval '100 days' WHERE id = $1`, [source.id]);
    if (formerSince)
      await cw.sql(
        `INSERT INTO source_syncs (id, source_id, scheduled, since, kinds, status, started_at, finished_at)
         VALUES ('job_former_' || $1, $1, false, $2, '{}', 'done', now() - interval '99 days', now() - interval '99 days')`,
        [source.id, formerSince],
      );
    expect(await sync()).toMatchObject({ status: 'done', published: expected.length });
    expect(await news(expected.length)).toEqual(expected);

    expect(await sync()).toMatchObject({ status: 'done', published: 0 });
    Object.assign(shop.orders[1], paidAt(minutesAgo(1)));
    await sync();
    expect(await news(2)).toEqual(['order.paid 2', 'order.updated 2']);
  });

  test.concurrent('by default, a schedule finds stock, deletions, and changes that leave the time alone', async () => {
    const tables = { orders: rows(3, minutesAgo(30)), products: rows(3, LONG_AGO), customers: rows(2, LONG_AGO) };
    const { shop, announce, scheduled, news } = await connect(tables);
    for (const order of shop.orders) await announce(order);
    await news(3);
    expect(await scheduled()).toMatchObject({ scheduled: true, status: 'done', published: 0 });

    shop.products[0].stock_quantity = 77;
    shop.orders[0].customer_note = 'Ring twice';
    shop.customers[0].first_name = 'Renamed';
    for (const table of [shop.orders, shop.products, shop.customers]) table.pop();
    expect(await scheduled()).toMatchObject({ status: 'done', published: 7, missed: 0 });
    expect(await news(7)).toEqual([
      'customer.deleted 2',
      'customer.updated 1',
      'inventory.updated 1',
      'order.deleted 3',
      'order.updated 1',
      'product.deleted 3',
      'product.updated 1',
    ]);
  });

  test.concurrent('an event counts as missed once its webhook is overdue', async () => {
    const { shop, scheduled } = await connect({ orders: rows(2, minutesAgo(30)) });
    Object.assign(shop.orders[0], paidAt(minutesAgo(20)));
    shop.orders[1].date_modified_gmt = minutesAgo(1);
    expect(await scheduled()).toMatchObject({ published: 3, missed: 2 });
  });

  test.concurrent('the schedule finds an order from a pause that was longer than the retention', async () => {
    const { cw, source, scheduled, news } = await connect({ orders: rows(1, minutesAgo(35 * 24 * 60)) });
    await cw.sql(
      `WITH paused AS (UPDATE source_syncs SET started_at = now() - interval '40 days' WHERE source_id = $1)
       UPDATE sources SET created_at = now() - interval '50 days', stories_since = now() - interval '50 days' WHERE id = $1`,
      [source.id],
    );
    expect(await scheduled()).toMatchObject({ status: 'done', published: 1 });
    expect(await news(1)).toEqual(['order.placed 1']);
  });

  test.concurrent('a refused kind catches up by itself, and no other is read again for it', async () => {
    const { shop, scheduled, news } = await connect({ products: rows(1, minutesAgo(30)) });
    const listsOfChanges = (table: string) =>
      shop.requests
        .map(({ url }) => new URL(url, shop.url))
        .filter(({ pathname }) => pathname.endsWith(table))
        .flatMap(({ searchParams }) => searchParams.get('modified_after') ?? [])
        .filter((time) => time > LONG_AGO)
        .map((time) => (time < minutesAgo(30) ? 'from the start' : 'lately'));
    shop.fault = (url) => (url.includes('/products') ? 403 : undefined);
    for (let run = 0; run < 2; run++) expect(await scheduled()).toMatchObject({ status: 'failed' });
    shop.fault = () => undefined;
    shop.requests.length = 0;
    for (let run = 0; run < 2; run++) expect(await scheduled()).toMatchObject({ status: 'done' });
    expect(listsOfChanges('orders')).toEqual(['lately', 'lately']);
    expect(listsOfChanges('products')).toEqual(['from the start', 'lately']);
    expect(await news(1)).toEqual(['product.created 1']);
  });

  test.concurrent('a large catalogue is spread over several scheduled syncs', async () => {
    const { cw, shop, source, scheduled, news } = await connect(
      { products: rows(140, LONG_AGO) },
      { sync_interval_seconds: 60 },
    );
    expect([(await scheduled()).checked, (await scheduled()).checked]).toEqual([99, 41]);
    shop.products[0].stock_quantity = 77;
    // The round ends, and the next waits for its quarter of an hour.
    expect([(await scheduled()).checked, (await scheduled()).checked]).toEqual([0, 0]);
    await cw.sql(`UPDATE source_syncs SET plan = plan || '{"elapsed":900}' WHERE source_id = $1`, [source.id]);
    await scheduled();
    expect(await news(2)).toEqual(['inventory.updated 1', 'product.updated 1']);
  });

  test.concurrent('an old order that has changed lately is among the recent ones', async () => {
    // The customers use up the pages of the round that would come to every order.
    const tables = { orders: rows(1, LONG_AGO), customers: rows(60, LONG_AGO) };
    const { cw, shop, source, announce, scheduled, news } = await connect(tables, { sync_interval_seconds: 60 });
    shop.orders[0].date_modified_gmt = minutesAgo(6 * 24 * 60);
    await announce(shop.orders[0], 'order.updated');
    await news(1);
    const age = `UPDATE stories SET created_at = now() - interval '40 days' WHERE source_id = $1 RETURNING entity`;
    await eventually(async () => expect(await cw.sql(age, [source.id])).toHaveLength(1));
    shop.orders[0].customer_note = 'Ring twice';
    await scheduled();
    expect(await news(1)).toEqual(['order.updated 1']);
  });

  test.concurrent.each([
    ['their own page', 1],
    // Ids are asked for in the order of their text.
    ['a later page', 9],
  ])('many deletions are told where the only order left is in %s', async (_, kept) => {
    const { shop, sync } = await connect({ orders: rows(57, minutesAgo(30)) });
    await sync();
    shop.orders = shop.orders.filter(({ id }) => id === kept);
    expect(await sync(new Date().toISOString())).toMatchObject({ status: 'done', published: 56 });
  });

  test.concurrent('a known order that the shop fails on hides neither a change nor a deletion of another', async () => {
    const { shop, sync, news } = await connect({ orders: rows(3, minutesAgo(30)) });
    await sync();
    await news(3);
    shop.orders[1].customer_note = 'Ring twice';
    shop.orders.pop();
    shop.fault = (url) => (/include=1\b|orders\/1$/.test(url) ? 500 : undefined);
    expect(await sync(new Date().toISOString())).toMatchObject({ status: 'done', skipped: 1 });
    expect(await news(2)).toEqual(['order.deleted 3', 'order.updated 2']);
  });

  test.concurrent('an order that a scheduled sync has to skip is loaded later', async () => {
    const { shop, scheduled, news } = await connect({ orders: rows(1, minutesAgo(30)) });
    shop.orders[0].refunds = [{ id: 9, total: '-1.00' }];
    shop.fault = (url) => (url.includes('/refunds') ? 500 : undefined);
    expect(await scheduled()).toMatchObject({ status: 'done', published: 0, skipped: 1 });
    shop.orders[0].refunds = [];
    expect(await news(1)).toEqual(['order.placed 1']);
  });

  test.concurrent.each([
    ['an empty answer', ({ shop }) => void (shop.products = [])],
    ['a wrong path', ({ shop }) => void (shop.fault = () => 404)],
    ['a lost permission', ({ shop }) => void (shop.fault = (url) => (url.includes('/products') ? 403 : undefined))],
    [
      'the address of another shop',
      async ({ cw, path }) => {
        const other = await listingShop({ products: rows(9, LONG_AGO).slice(5) });
        closing.push(other);
        await cw.api('PATCH', path, other.access);
      },
    ],
  ])('%s deletes no catalogue', async (_, mishap) => {
    const day = await connect({ products: rows(5, minutesAgo(30)) });
    await day.sync();
    await mishap(day);
    for (let run = 0; run < 2; run++)
      expect(await day.sync('2025-01-01')).toMatchObject({ status: 'failed', published: 0, error: expect.any(String) });
    await day.news(5);
  });

  test.concurrent('a kind that the shop refuses fails the sync with the cause, and stops no other', async () => {
    const { shop, sync, news } = await connect({ customers: rows(1, LONG_AGO) });
    shop.fault = (url) => (url.includes('/products') ? 401 : undefined);
    expect(await sync()).toMatchObject({ status: 'failed', error: expect.stringContaining('answered with 401') });
    expect(await news(1)).toEqual(['customer.created 1']);
  });

  test.concurrent('shops that hang hold up no other’s sync', async () => {
    const { cw, shop, store } = await connect();
    shop.fault = never;
    for (let count = 0; count < 10; count++) {
      const access = { ...shop.access, api_url: `${shop.url}/${count}` };
      const made = await cw.api('POST', '/v1/sources', { platform: 'woocommerce', store_id: store.id, ...access });
      await cw.api('POST', `/v1/sources/${made.body.id}/syncs`, { since: '2025-01-01' });
    }
    const healthy = await connect({ products: rows(1, LONG_AGO) });
    expect(await healthy.sync()).toMatchObject({ status: 'done', published: 1 });
    const sql = `SELECT FROM source_syncs y JOIN sources s ON s.id = source_id WHERE store_id = $1 AND status = 'running'`;
    expect(await cw.sql(sql, [store.id])).toHaveLength(10);
  });

  test.concurrent('a stalled sync says why, and one that is stopped counts its last page', async () => {
    const { cw, shop, path, start, news } = await connect({ orders: rows(3, minutesAgo(30)) });
    shop.fault = () => 503;
    const { id } = await start('2025-01-01');
    const shows = (fields) =>
      eventually(async () => expect((await cw.api('GET', `${path}/syncs/${id}`)).body).toMatchObject(fields));
    await shows({ status: 'running', stalled_reason: expect.stringMatching(/503|Waiting for the shop/) });
    shop.fault = async () => void (await cw.api('POST', `${path}/syncs/${id}/cancel`));
    await news(3);
    await shows({ status: 'cancelled', checked: 3, published: 3, stalled_reason: null });
  });

  test.concurrent('a gap is synced at once beside a running sync, and all that it finds was missed', async () => {
    const { cw, shop, source, start, ended } = await connect({ orders: rows(1, minutesAgo(1)) });
    shop.fault = (url) => (url.includes('modified_after=2024') ? never() : undefined);
    await start('2025-01-01');
    const sql = `INSERT INTO source_watch (source_id, gap_since, in_order_at) VALUES ($1, now() - interval '9 min', now())
      ON CONFLICT (source_id) DO UPDATE SET gap_since = excluded.gap_since, in_order_at = now()`;
    expect(await ended(() => cw.sql(sql, [source.id]))).toMatchObject({ gap: true, status: 'done', missed: 1 });
  });

  test.concurrent('a source that is deleted in the middle of a page ends its sync, and leaves no story', async () => {
    const { cw, shop, source, path, start } = await connect({ orders: rows(3, minutesAgo(30)) });
    shop.fault = async (url) => void (url.includes('/orders') && (await cw.api('DELETE', path)));
    const { id } = await start('2025-01-01');
    const status = () => cw.sql('SELECT status FROM source_syncs WHERE id = $1', [id]);
    await eventually(async () => expect(await status()).toEqual([{ status: 'cancelled' }]));
    expect(await cw.sql('SELECT FROM stories WHERE source_id = $1', [source.id])).toEqual([]);
  });

  test.concurrent('a change of the source’s options does not tell every entity again', async () => {
    const { cw, shop, path, sync } = await connect({ orders: rows(2, LONG_AGO), products: rows(2, LONG_AGO) });
    await sync();
    shop.orders[0].meta_data = [{ id: 1, key: 'pickup', value: 'Depot 4' }];
    for (const change of [{ metadata_keys: ['pickup'] }, { payload: 'platform' }]) {
      await cw.api('PATCH', path, change);
      expect(await sync()).toMatchObject({ checked: 4, published: 0 });
    }
    shop.products[0].stock_quantity = 77;
    expect(await sync()).toMatchObject({ published: 2 });
  });

  test.concurrent('an erased customer is not brought back, but its deletion is told', async () => {
    const { cw, shop, store, sync, news } = await connect({ customers: rows(2, LONG_AGO) });
    shop.customers[1].email = 'forget-me@example.com';
    await sync();
    await news(2);
    const logged = () => cw.sql('SELECT erased_at FROM events WHERE store_id = $1 AND entity_id = $2', [store.id, '2']);
    await eventually(async () => expect(await logged()).toHaveLength(1));
    await cw.api('POST', '/v1/erasures', { email: 'forget-me@example.com', store_id: store.id });
    await eventually(async () => expect(await logged()).toEqual([{ erased_at: expect.any(Date) }]));
    shop.customers[1].first_name = 'Renamed';
    expect(await sync()).toMatchObject({ published: 0 });
    shop.customers.pop();
    await sync();
    expect(await news(1)).toEqual(['customer.deleted 2']);
  });

  test.concurrent('another shop of the same store tells its own order 1, also once the first is gone', async () => {
    const first = await connect({ orders: rows(2, minutesAgo(30)) });
    await first.sync();
    const logged = () => first.cw.sql('SELECT FROM events WHERE source_id = $1', [first.source.id]);
    await eventually(async () => expect(await logged()).toHaveLength(2));
    const second = await connect({ orders: rows(1, minutesAgo(20)) }, { store: first.store });
    await second.sync();
    await first.cw.api('DELETE', first.path);
    second.shop.orders.push(rows(2, minutesAgo(20))[1]);
    await second.sync();
    expect(await first.news(4)).toEqual([1, 1, 2, 2].map((id) => `order.placed ${id}`));
  });
}
