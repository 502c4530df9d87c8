import { clientOf, rejectedWith } from '../api/client.js';
import { subscribe } from '../flows/subscribe.js';
import { eventually, kcat } from '../rig/index.js';
import { button, confirm, field, rowsOf, sees, shows } from './browser.js';

const tick = async (page, ...rows) => {
  for (const row of rows) await rowsOf(page).nth(row).getByRole('checkbox').check();
};

/** The API carries out the next such request, and the browser never hears of it. */
const loseReply = (page, path) =>
  page.route(`**/v1${path}`, async (route) => (await route.fetch(), route.abort()), { times: 1 });

/** What a page does when its data moves, its reply is lost or its clock is wrong. */
export function trust(world) {
  async function failures(count) {
    const receiver = { status: 400 };
    const erp = await subscribe(world.cw, () => receiver.status);
    await erp.publishMany(count);
    await erp.logged({ failed: count });
    await world.page.goto(`/deliveries?endpoint_id=${erp.id}`);
    await shows(world.page, count);
    return { erp, receiver };
  }

  test('ticked rows stay while failures keep coming, and go once despite a colleague and a lost reply', async () => {
    const { page, cw } = world;
    const { erp, receiver } = await failures(3);
    const [first] = await erp.deliveries();
    await tick(page, 0, 1, 2);
    await erp.publishMany(50);
    await erp.logged({ failed: 53 });
    await shows(page, 53);
    expect(await rowsOf(page).getByRole('checkbox', { checked: true }).count()).toBe(3);

    receiver.status = 200;
    await cw.api('POST', `/v1/deliveries/${first.id}/replay`);
    await loseReply(page, '/deliveries/replay');
    await button(page, 'Redeliver 3 selected').click();
    await confirm(page, 'Redeliver');
    await sees(page, 'The API does not answer');
    await erp.logged({ delivered: 3, failed: 50 });
    await confirm(page, 'Redeliver');
    await sees(page.getByRole('status'), /^2 queued to be sent again, 1 left alone/);
    await sees(page.getByRole('status'), '3 selected');
    expect(erp.requests).toHaveLength(56);
  });

  test('an action on all that match cannot be confirmed before its count shows', async () => {
    const { page, cw } = world;
    const { erp } = await failures(2);
    const stray = JSON.stringify({ type: erp.type, store_id: 'uncounted', data: {} });
    await kcat.produce(cw.brokers, cw.topic('inbox'), [stray]);
    async function ask(verb, counted) {
      let release;
      const released = new Promise((resolve) => (release = resolve));
      await page.route('**/count?*', (route) => released.then(() => route.continue()));
      await button(page, `${verb} all`).click();
      const action = button(page.getByRole('dialog'), verb);
      await sees(page, 'Counting…');
      expect(await action.isDisabled()).toBe(true);
      release();
      await sees(page, `${verb} ${counted}?`);
      await action.click({ trial: true });
      await confirm(page, 'Cancel');
      await page.unrouteAll({ behavior: 'wait' });
    }
    for (const verb of ['Discard', 'Redeliver']) await ask(verb, '2 deliveries');
    const id = await rejectedWith(cw, stray);
    await page.goto('/rejected?store_id=uncounted');
    for (const verb of ['Dismiss', 'Resubmit']) await ask(verb, '1 record');
    await cw.api('POST', `/v1/rejected/${id}/dismiss`);
  });

  test('"Last hour" and "Between…" agree in a browser whose clock is a day off, and older failures are named', async () => {
    const { cw, browser } = world;
    const erp = await subscribe(cw, () => 400);
    const ids = await erp.publishMany(3);
    await erp.logged({ failed: 3 });
    for (const [place, minutes] of [50, 61].entries())
      await cw.sql(`UPDATE deliveries SET updated_at = now() - $2 * interval '1 min' WHERE event_id = $1`, [
        ids[place],
        minutes,
      ]);
    const page = await browser.signIn('/');
    await page.clock.setSystemTime(Date.now() + 86_400_000);
    const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
    await page.goto(`/deliveries?endpoint_id=${erp.id}&period=custom&from=${ago(60)}&to=${ago(10)}`);
    await shows(page, 1);
    await sees(page, '2 deliveries failed outside this period');
    await page.goto(`/deliveries?endpoint_id=${erp.id}&period=1h`);
    await shows(page, 2);

    await button(page, 'Redeliver all').click();
    await sees(page, 'Redeliver 2 deliveries?');
    await field(page, 'Include 1 delivery that failed outside this period').check();
    await sees(page, 'Redeliver 3 deliveries?');
    await confirm(page, 'Redeliver');
    await erp.arrived(6);
    await page.close();
  });

  test('broken JSON is mended on its page, which tells each true outcome', async () => {
    const { page, cw } = world;
    const erp = await subscribe(cw);
    const start = `{"type":"${erp.type}"`;
    await kcat.produce(cw.brokers, cw.topic('inbox'), [start]);
    await page.goto(`/rejected/${await rejectedWith(cw, start)}`);
    await button(page, 'Resubmit').click();
    await confirm(page, 'Resubmit');
    await sees(page.getByRole('alert'), 'Mend it, or dismiss the record');
    await field(page.getByRole('dialog'), 'Value').fill(`${start}}`);
    await confirm(page, 'Resubmit');
    await sees(page, 'It was rejected again: data is missing');
    await button(page, 'Resubmit').click();
    await field(page.getByRole('dialog'), 'Value').fill(`${start},"data":{}}`);
    await confirm(page, 'Resubmit');
    await page.getByText('Accepted', { exact: true }).waitFor();
    await erp.arrived(1);
  });

  test("on a phone, a store's key sees its traffic, its pause and its rejections, and a closed menu takes no focus", async () => {
    const { cw, browser } = world;
    const root = clientOf(cw);
    await root.post('/v1/stores', { id: 'kiosk' });
    const erp = await subscribe(cw);
    await erp.publishAll([{}, { store_id: 'kiosk', idempotency_key: 'k' }]);
    await erp.publish({ store_id: 'kiosk', idempotency_key: 'k', data: { other: true } });
    await erp.logged({ delivered: 2 });
    await root.patch('/v1/stores/kiosk', { paused: true });
    const viewer = await root.as({ role: 'viewer', store_ids: ['kiosk'] });
    const page = await browser.signIn('/', viewer.token, { viewport: { width: 390, height: 800 } });
    for (const text of ['The store kiosk is paused', '1 rejected record', 'Endpoints shared with other stores'])
      await sees(page, text);
    await page.getByRole('link', { name: 'Delivered 1 Last 24 hours' }).waitFor();

    const tabsIntoMenu = async () => {
      await page.getByRole('banner').getByRole('button').last().focus();
      await page.keyboard.press('Tab');
      return (await page.locator('nav :focus').count()) > 0;
    };
    expect(await tabsIntoMenu()).toBe(false);
    await button(page, 'Navigation').click();
    await eventually(async () => expect(await tabsIntoMenu()).toBe(true));
    await page.getByRole('link', { name: 'Endpoints', exact: true }).click();
    await sees(page, 'No endpoints of your own');
    await page.close();
  });
}
