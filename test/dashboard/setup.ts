import { Webhook } from 'standardwebhooks';
import { receive } from '../rig/index.js';
import { button, confirm, expectNoMarkup, field, goTo, MARKUP, sees, shownOnce } from './browser.js';
import { deleteAllEndpoints } from './clearing.js';

export function setup(world) {
  test('an endpoint is added, tested, edited, rotated, paused and deleted', async () => {
    const { page, cw } = world;
    const receiver = await receive((_, response) => void response.end(MARKUP));
    await deleteAllEndpoints(cw);
    await goTo(page, 'Overview');
    await page.getByRole('link', { name: 'Add your first endpoint' }).click();
    await field(page, 'URL').fill('ftp://127.0.0.1/');
    await field(page, 'Description').fill(MARKUP);
    await page.getByRole('button', { name: /^Authentication/ }).click();
    await field(page, 'Credentials').selectOption('bearer');
    await field(page, 'Token').fill('erp-token');
    await button(page, 'Add a header').click();
    await field(page, 'Header name').fill('X-Team');
    await field(page, 'Header value').fill('orders');
    await button(page, 'Add endpoint').click();
    await sees(page.getByRole('alert'), /^URL must begin with one of https:/);
    await field(page, 'URL').fill(`${receiver.url}/in?key=hush`);
    await button(page, 'Add endpoint').click();
    const first = await shownOnce(page, 'signing secret');
    await page.getByRole('link', { name: 'Go to the endpoint' }).click();
    await page.getByRole('heading', { name: MARKUP }).waitFor();
    const path = `/v1${new URL(page.url()).pathname}`;
    expect(await page.content()).not.toContain(first);

    await page.getByRole('link', { name: 'Edit' }).click();
    await page.getByRole('button', { name: /^Retries and limits/ }).click();
    await field(page, 'Retry schedule').fill('30s, 2h');
    await page.getByRole('button', { name: /^Ordering and batching/ }).click();
    await field(page, 'Ordering').selectOption('entity');
    await button(page, 'Save changes').click();
    await sees(page.getByRole('region', { name: 'Settings' }), 'In order for each entity');
    expect((await cw.api('GET', path)).body).toMatchObject({ retry_schedule_seconds: [30, 7200], ordering: 'entity' });

    await button(page, 'Rotate secret').click();
    await confirm(page, 'Rotate');
    const second = await shownOnce(page, 'signing secret');
    await confirm(page, 'Done');
    await button(page, 'Send test').click();
    await field(page, 'Data').fill('{"total":19.90}');
    await confirm(page, 'Send');
    expect(await page.getByRole('group', { name: 'Response' }).locator('pre').textContent()).toBe(MARKUP);
    await expectNoMarkup(page);
    await page.keyboard.press('Escape');
    const [{ url, headers, body }] = receiver.requests;
    expect({ url, ...headers }).toMatchObject({
      url: '/in?key=hush',
      authorization: 'Bearer erp-token',
      'x-team': 'orders',
    });
    expect(body.toString()).toContain('"data":{"total":19.90}');
    for (const secret of [first, second]) expect(new Webhook(secret).verify(body, headers).type).toBe('cartwire.test');

    await button(page, 'Pause').click();
    await button(page, 'Resume').waitFor();
    expect((await cw.api('GET', path)).body.status).toBe('paused');
    await button(page, 'Delete').click();
    await confirm(page, 'Delete endpoint');
    await sees(page, 'No endpoints yet');
    await receiver.close();
  });

  test('the options of the form reach the endpoint', async () => {
    const { page, cw } = world;
    await goTo(page, 'Endpoints');
    await page.getByRole('link', { name: 'Add endpoint' }).click();
    for (const part of [/^Content/, /^Retries/, /^Ordering/, /^Signature/, /^Authentication/])
      await page.getByRole('button', { name: part }).click();
    await page.getByRole('switch', { name: /batches/ }).check();
    const choices = { Payload: 'thin', Compression: 'br', 'Kind of secret': 'ed25519', Credentials: 'oauth2' };
    for (const [label, value] of Object.entries(choices)) await field(page, label).selectOption(value);
    for (const [label, text] of Object.entries({
      URL: `${cw.apiUrl}/options`,
      'Event types': 'never.sent',
      Filter: "store_id == 'default'",
      'Withheld fields': 'data.object.customer',
      'Requests a second': '2.5',
      'Most events': '50',
      'Signature header': 'X-Signed',
      'Token URL': `${cw.apiUrl}/unused`,
      'Client id': 'cartwire',
      'Client secret': 'hush',
    }))
      await field(page, label).fill(text);
    await button(page, 'Add endpoint').click();
    await sees(page, /^whpk_/);

    const [endpoint] = (await cw.api('GET', '/v1/endpoints?search=/options')).body.data;
    expect(endpoint).toMatchObject({
      event_types: ['never.sent'],
      filter: "store_id == 'default'",
      payload: 'thin',
      compression: 'br',
      withheld_fields: ['data.object.customer'],
      rate_limit_per_second: 2.5,
      batch: { max_events: 50 },
      signature_headers: { signature: 'X-Signed' },
      auth_type: 'oauth2',
    });
  });
}
