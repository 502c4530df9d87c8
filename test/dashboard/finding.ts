import { subscribe } from '../flows/subscribe.js';
import { eventually } from '../rig/index.js';
import { field, rowsOf, sees } from './browser.js';

export function finding(world) {
  test('an order is found by its number or surname, and one page tells its story at every receiver', async () => {
    const { page, cw } = world;
    const store_id = 'storied';
    await cw.api('POST', '/v1/stores', { id: store_id });
    const scope = { store_ids: [store_id] };
    const erp = await subscribe(cw, undefined, { ...scope, event_types: ['order.*'], description: 'Story ERP' });
    const depot = await subscribe(cw, () => 400, { ...scope, event_types: ['*.shipped'], description: 'Story depot' });
    const event = (type, day, more = {}) => ({
      type,
      store_id,
      created_at: `2026-03-0${day}T10:00:00Z`,
      data: { object: { id: 'gid://shop/77', number: '#1002', customer: { last_name: 'Öztürk' }, ...more } },
    });
    await cw.publish([
      event('order.shipped', 3, { tracking: [{ number: '1Z77' }] }),
      event('order.placed', 1),
      event('order.paid', 2),
      { type: 'invoice.issued', store_id, created_at: '2026-03-02T12:00:00Z', data: { order_id: 'gid://shop/77' } },
      { type: 'product.updated', store_id, entity_id: 'gid://shop/77', data: {} },
    ]);
    await Promise.all([erp.logged({ delivered: 3 }), depot.logged({ failed: 1 })]);
    const shows = (count) => eventually(async () => expect(await rowsOf(page).count()).toBe(count));

    for (const text of ['ÖZTÜRK', '#1002']) {
      await page.getByRole('search').getByLabel('Search').fill(text);
      await page.keyboard.press('Enter');
      await eventually(async () => expect(await field(page, 'Find').inputValue()).toBe(text));
      await shows(3);
    }
    await field(page, 'Endpoint').click();
    await page.getByRole('option', { name: 'Story depot' }).click();
    await shows(1);

    await page.getByRole('link', { name: '#1002' }).click();
    await page.getByRole('heading', { name: 'Order #1002' }).waitFor();
    await eventually(async () =>
      expect(await page.getByRole('main').getByRole('region').allTextContents()).toEqual([
        expect.stringMatching(/^order\.placed.*Delivered.*Story ERP/),
        expect.stringMatching(/^order\.paid.*Delivered.*Story ERP/),
        expect.stringMatching(/^invoice\.issued.*No endpoint matched/),
        expect.stringMatching(/^order\.shipped.*Tracking: 1Z77(?=.*DeliveredStory ERP)(?=.*FailedStory depot)/),
      ]),
    );
    await page.getByRole('button', { name: 'Story depot' }).click();
    await sees(page, /^Attempt 1: 400 after/);
  });
}
