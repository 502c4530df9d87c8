import { inTurn, subscribe } from '../flows/subscribe.js';
import { eventually, kcat } from '../rig/index.js';
import { button, confirm, expectNoMarkup, field, goTo, MARKUP, rowsOf, sees, shows } from './browser.js';
import { deleteAllEndpoints, dismissAllRejected } from './clearing.js';

export function support(world) {
  test('failed deliveries are filtered, and redelivered one, some or all', async () => {
    const { page, cw } = world;
    await deleteAllEndpoints(cw);
    let status = 422;
    const [erp, other] = [await subscribe(cw, () => status), await subscribe(cw, () => 404)];
    await Promise.all([erp.publishMany(6), other.publish()]);
    await Promise.all([erp.logged({ failed: 6 }), other.logged({ failed: 1 })]);
    status = 200;

    await goTo(page, 'Deliveries');
    await shows(page, 7);
    await field(page, 'Status code').fill('422');
    await page.keyboard.press('Enter');
    await shows(page, 6);
    expect(new URL(page.url()).search).toBe('?status_code=422');
    await page.reload();
    await shows(page, 6);

    await button(rowsOf(page).first(), 'Redeliver').click();
    await shows(page, 5);
    for (const row of [0, 1]) await rowsOf(page).nth(row).getByRole('checkbox').check();
    await button(page, 'Discard 2 selected').click();
    await confirm(page, 'Discard');
    await shows(page, 3);
    await button(page, 'Redeliver all').click();
    await sees(page, 'Redeliver 3 deliveries?');
    await confirm(page, 'Redeliver');
    await sees(page.getByRole('status'), /^3 queued to be sent again/);
    await Promise.all([erp.logged({ delivered: 4, cancelled: 2 }), other.logged({ failed: 1 })]);

    await goTo(page, 'Jobs');
    for (const purpose of [/Failed, answered 422/, /2 selected/]) await sees(page.getByRole('table'), purpose);
  });

  test('the page of an event tells what happened to it, byte for byte', async () => {
    const { page, cw } = world;
    const answer = (_, response) => void response.writeHead(503).end(MARKUP);
    // The page also says why this endpoint did not match.
    await subscribe(cw);
    const crm = await subscribe(cw, answer, { retry_schedule_seconds: [3600] });
    const data = `{"object":{"id":820982911946154508,"total":19.90, "note":"${MARKUP} caf\\u00e9"}}`;
    const { id } = (await cw.publish(`{"type":"${crm.type}","data":${data}}`)).body;
    await crm.settled(id, 'retrying');

    await page.getByRole('heading', { level: 1 }).click();
    await page.keyboard.press('/');
    await page.keyboard.type('820982911946154508\n');
    await page.getByRole('link', { name: crm.type }).click();
    for (const text of [/^Attempt 1: 503 after/, 'Next retry', /^Due in /, 'is not among its event types'])
      await sees(page, text);
    expect(await page.getByRole('group', { name: 'Response' }).locator('pre').textContent()).toBe(MARKUP);
    const body = page.getByRole('group', { name: 'Body', exact: true });
    expect(await body.locator('pre').textContent()).toContain(
      `"id": 820982911946154508,\n      "total": 19.90,\n      "note": "${MARKUP} caf\\u00e9"`,
    );
    await body.getByRole('switch', { name: 'Raw' }).check();
    expect(await body.locator('pre').textContent()).toBe(crm.requests[0].body.toString());
    const traceId = crm.requests[0].headers.traceparent.split('-')[1];
    expect(await page.getByRole('link', { name: traceId }).getAttribute('href')).toBe(
      `https://traces.example/${traceId}`,
    );
    await expectNoMarkup(page);

    await button(page, 'Retry now').click();
    await sees(page, /^Attempt 2: 503/);
  });

  test('a disabled endpoint heads the overview and is enabled from its banner', async () => {
    const { page, cw } = world;
    const failing = await subscribe(cw, () => 400);
    await failing.publish();
    await failing.logged({ failed: 1 });
    const gone = await subscribe(cw, inTurn(410, 200), { description: 'Newsletter' });
    await gone.publish();
    await gone.logged({ held: 1 });
    await page.goto('/');
    const endpoints = rowsOf(page.getByRole('region', { name: 'Endpoints, worst first' }));
    await eventually(async () => expect(await endpoints.first().innerText()).toMatch(/Newsletter.*Disabled/s));
    await page
      .getByRole('region', { name: 'Attempts per hour' })
      .locator('.recharts-bar-rectangle path')
      .first()
      .waitFor();
    await sees(page.getByRole('alert'), 'it answered 410 Gone');
    await page.getByRole('link', { name: 'Review it' }).click();
    await button(page, 'Enable').click();
    await gone.logged({ delivered: 1 });
  });

  test('records with a mistyped store are resubmitted by filter', async () => {
    const { page, cw } = world;
    await dismissAllRejected(cw);
    const erp = await subscribe(cw);
    const mistyped = JSON.stringify({ type: erp.type, store_id: 'defualt', data: {} });
    await kcat.produce(cw.brokers, cw.topic('inbox'), [mistyped, mistyped, MARKUP]);
    await goTo(page, 'Rejected');
    await page.getByRole('link', { name: 'invalid_json' }).click();
    expect(await page.getByRole('group', { name: 'Value' }).locator('pre').textContent()).toBe(MARKUP);
    await expectNoMarkup(page);

    await page.goBack();
    await field(page, 'Store').click();
    await page.getByRole('option', { name: 'defualt' }).click();
    await shows(page, 2);
    await page.goBack();
    await shows(page, 3);
    expect(await field(page, 'Store').inputValue()).toBe('');
    await page.goForward();
    await shows(page, 2);
    await button(page, 'Resubmit all').click();
    await field(page, 'Put "defualt" into store').fill('default');
    await page.keyboard.press('Tab');
    await confirm(page, 'Resubmit');
    await erp.arrived(2);
  });

  test("a customer's data is erased", async () => {
    const { page, cw } = world;
    const { id } = (
      await cw.publish({ type: 'customer.created', data: { object: { id: '7', email: 'gone@example.com' } } })
    ).body;
    const stored = async () => (await cw.api('GET', `/v1/events/${id}`)).text;
    await eventually(async () => expect(await stored()).toContain('gone@example.com'));
    await goTo(page, 'Erasure');
    await field(page, 'Email address').fill('gone@example.com');
    await button(page, 'Preview').click();
    await sees(page, 'Customer 7');
    await button(page, 'Erase…').click();
    await confirm(page, 'Erase for good');
    await sees(page.getByRole('status'), /\b1 erased/);
    expect(await stored()).not.toContain('gone@example.com');
  });
}
