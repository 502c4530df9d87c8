import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute, freePort, program, receive, scratchDir, type Installation } from '../rig/index.js';
import { magentoOrder } from './entities.js';
import { newSource, newStore, SECRET, summary } from './harness.js';
import { standIn } from './stand-ins.js';

const SHOP = fileURLToPath(new URL('magento/shop.php', import.meta.url));

const order = (id: number, data: object = {}, more: object = {}) => ({
  event: 'sales_order_save',
  data: { id, store_id: 1, grand_total: 112, state: 'new', ...data },
  ...more,
});

/** A shop with the module switched on. Each call is one PHP request. */
async function newShop(url: string, closing: { close(): unknown }[]) {
  const folder = scratchDir();
  closing.push({ close: folder.remove });
  const database = join(folder.path, 'shop.sqlite');
  const php = await program('php');
  return async (request: object, settings: object = {}) => {
    const config = {
      'cartwire/general/enabled': '1',
      'cartwire/http/url': url,
      'cartwire/http/secret': btoa(SECRET),
      ...settings,
    };
    const { code, stdout, stderr } = await execute(php, [SHOP], {
      input: JSON.stringify({ database, config, ...request }),
    });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^\d+$/)]);
    return { waiting: Number(stdout), error: stderr };
  };
}

export function magentoModuleTests(installed: () => Installation, closing: { close(): unknown }[]) {
  test.concurrent('the outbox outlasts a dead, a wrong and a refusing target, and then arrives filled', async () => {
    const cw = installed();
    const api = await standIn('magento', { order: [magentoOrder(1), magentoOrder(2)] });
    const webPage = await receive();
    closing.push(api, webPage);
    const store = await newStore(cw, closing);
    const source = await newSource(cw, 'magento', store.id, { ...api.access, store_map: { view_1: store.id } });
    const shop = await newShop(source.url, closing);
    expect(await shop({ saves: [order(1), order(2)] })).toEqual({ waiting: 2, error: '' });

    for (const [settings, error] of [
      [{ 'cartwire/http/url': `http://127.0.0.1:${await freePort()}/` }, 'did not answer'],
      [{ 'cartwire/http/url': webPage.url }, 'answered 200'],
      [{ 'cartwire/http/secret': btoa('another secret') }, 'answered 401'],
    ] as const)
      expect(await shop({ cron: true }, settings)).toEqual({ waiting: 2, error: expect.stringContaining(error) });

    expect(await shop({ cron: true })).toEqual({ waiting: 0, error: '' });
    expect((await store.received(2)).map(({ data }) => data.object.total)).toEqual(['112.00', '112.00']);
  });

  test.concurrent('each observed save becomes its event, and news is told once in a request', async () => {
    const store = await newStore(installed(), closing);
    const shop = await newShop((await newSource(installed(), 'magento', store.id)).url, closing);
    const view = { store_id: 1 };
    const saves = [
      order(1),
      order(1, { total_paid: 112 }, { again: true }),
      order(1, {}, { again: true }),
      order(2, { state: 'canceled' }, { original: { state: 'new' } }),
      { event: 'sales_order_shipment_save', data: { order_id: 3, ...view } },
      { event: 'sales_order_shipment_save', data: { order_id: 3, ...view }, original: {} },
      { event: 'sales_order_shipment_track_save', data: { order_id: 3, shipment: view } },
      { event: 'sales_order_creditmemo_save', data: { order_id: 4, ...view } },
      { event: 'catalog_product_save', data: { id: 5 } },
      { event: 'catalog_product_delete', data: { id: 5 }, original: {} },
      { event: 'cataloginventory_stock_item_save', data: { product_id: 5 } },
      { event: 'customer_save', data: { id: 6, ...view } },
      { event: 'customer_address_save', data: { parent_id: 6, customer: view } },
      { event: 'customer_delete', data: { id: 6, ...view }, original: {} },
    ];
    expect(await shop({ saves, cron: true })).toEqual({ waiting: 0, error: '' });
    expect(summary(await store.received(15)).join()).toBe(
      'customer.created 6,customer.deleted 6,customer.updated 6,inventory.updated 5,order.cancelled 2,order.paid 1,' +
        'order.placed 1,order.refunded 4,order.shipped 3,order.updated 1,order.updated 1,order.updated 2,' +
        'order.updated 3,product.created 5,product.deleted 5',
    );
  });

  test.concurrent('the switches hold, and a broken outbox does not break the save', async () => {
    const shop = await newShop('', closing);
    const broken = await shop({ saves: [order(1)], noTable: true });
    expect(broken.error).toContain('could not record a change');
    expect((await shop({ saves: [order(1)] }, { 'cartwire/general/enabled': '0' })).waiting).toBe(0);
    const saves = [order(1), order(2, { store_id: 2 })];
    expect((await shop({ saves }, { 'store/2/cartwire/general/store_enabled': '0' })).waiting).toBe(1);
  });
}
