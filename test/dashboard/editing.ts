import { clientOf } from '../api/client.js';
import { subscribe } from '../flows/subscribe.js';
import { selfSigned } from '../sending/fixtures.js';
import { button, confirm, field, goTo, rowsOf, sees } from './browser.js';

export function editing(world) {
  const root = () => clientOf(world.cw);
  const saved = (page) => page.getByRole('region', { name: 'Settings' }).waitFor();

  test("an endpoint's form changes only what was edited, and warns before credentials stay behind", async () => {
    const { page, cw } = world;
    const [client, { certificate: ca }] = await Promise.all([selfSigned('client'), selfSigned('ca')]);
    const auth = { type: 'basic', username: 'erp', password: 'old' };
    const erp = await subscribe(cw, undefined, { auth, tls: client, headers: { 'X-Key': 'hush' } });
    const path = `/v1/endpoints/${erp.id}`;
    await page.goto(`/endpoints/${erp.id}/edit`);
    for (const name of [/^Retries/, /^Authentication/]) await page.getByRole('button', { name }).click();
    await field(page, 'Password').click();
    await page.keyboard.type('new ');
    await field(page, 'CA certificate \\(PEM\\)').fill(ca);
    await field(page, 'Requests a second').pressSequentially('1,000');
    await field(page, 'Timeout \\(ms\\)').fill('60,000');
    await button(page, 'Save changes').click();
    await sees(page.getByRole('alert'), 'Timeout (ms) must be at most 30,000.');
    await field(page, 'Timeout \\(ms\\)').fill('10000');
    await erp.change({ description: "A colleague's" });
    await button(page, 'Save changes').click();
    await saved(page);
    expect(await root().get(path)).toMatchObject({
      description: "A colleague's",
      rate_limit_per_second: 1000,
      has_client_certificate: true,
      has_private_ca: true,
    });
    await erp.publish();
    await erp.arrived(1);
    expect(erp.requests[0].headers).toMatchObject({ authorization: `Basic ${btoa('erp:new')}`, 'x-key': 'hush' });

    await button(page, 'Pause').dblclick({ delay: 100 });
    await button(page, 'Resume').click({ trial: true });
    expect((await root().get(path)).status).toBe('paused');

    await page.getByRole('link', { name: 'Edit' }).click();
    await field(page, 'URL').fill(`${cw.apiUrl}/unused`);
    await sees(
      page.getByRole('alert'),
      'saving removes the stored credentials, custom headers, and client certificate',
    );
    await button(page, 'Save changes').click();
    await saved(page);
    expect(await root().get(path)).toMatchObject({ auth: null, has_client_certificate: false });
    await root().remove(path);
  });

  test('the form adds a queue with its own kind of credentials, which stay behind when it moves', async () => {
    const { page } = world;
    const url = 'sqs+http://127.0.0.1:1/1/orders?region=eu-central-1';
    await page.goto('/endpoints/new');
    await field(page, 'URL').fill(url);
    await sees(page, 'give an AWS access key');
    await page.getByRole('button', { name: /^Authentication/ }).click();
    await field(page, 'Credentials').selectOption('aws');
    await field(page, 'Access key id').fill('key');
    await field(page, 'Secret access key').fill('secret');
    await button(page, 'Add endpoint').click();
    await page.getByRole('link', { name: 'Go to the endpoint' }).click();
    await saved(page);
    const path = `/v1${new URL(page.url()).pathname}`;
    expect(await root().get(path)).toMatchObject({ url, auth: { type: 'aws', secret_access_key: '***' } });

    await page.getByRole('link', { name: 'Edit' }).click();
    await field(page, 'URL').fill(url.replace(':1/', ':2/'));
    await sees(page.getByRole('alert'), 'saving removes the stored credentials');
    await root().remove(path);
  });

  test('a held event says why, its template is mended beside a live preview, and it then goes', async () => {
    const { page, cw } = world;
    const erp = await subscribe(cw, undefined, { template: { body: '{{ 1 | divided_by: data.none }}' } });
    const held = await erp.settled(await erp.publish({ data: { object: { number: 'A&1' } } }), 'held');
    await page.goto(`/deliveries/${held.id}`);
    await sees(page.getByRole('alert'), 'The template fails: line 1: division by zero');

    await page.goto(`/endpoints/${erp.id}/edit`);
    await page.getByRole('button', { name: /^Template/ }).click();
    await sees(page.getByRole('alert'), 'This event would be held: line 1: division by zero');
    await field(page, 'Template').fill('{{ order.number }}');
    await sees(page.getByRole('alert'), '"order" is unknown');
    const preview = page.getByRole('group', { name: 'Preview' });
    await field(page, 'Starter').selectOption('xml');
    await sees(preview, '<number>A&amp;1</number>');
    await field(page, 'Preview with').selectOption('example');
    await sees(preview, '<order id="test"');
    await field(page, 'Method').selectOption('PUT');
    expect(erp.requests).toEqual([]);

    await button(page, 'Save changes').click();
    await erp.arrived(1);
    expect(erp.requests).toMatchObject([{ method: 'PUT', headers: { 'content-type': 'application/xml' } }]);
    await saved(page);
    await root().remove(`/v1/endpoints/${erp.id}`);
  });

  test("saving a store keeps a colleague's change, and is refused if both changed one field", async () => {
    const { page } = world;
    const path = `/v1/stores/${(await root().post('/v1/stores', { id: 'edited' })).id}`;
    await goTo(page, 'Stores');
    const rename = async (name, meanwhile) => {
      await button(rowsOf(page).filter({ hasText: 'edited' }), 'Edit').click();
      await field(page, 'Name').fill(name);
      await root().patch(path, meanwhile);
      await confirm(page, 'Save');
    };
    await rename('Mine', { notify_emails: ['ops@example.com'] });
    await page.getByRole('link', { name: 'Mine' }).waitFor();
    await rename('Mine again', { name: 'Theirs' });
    await sees(page.getByRole('dialog'), 'Name has changed since you read it');
    await confirm(page, 'Cancel');
    expect(await root().get(path)).toMatchObject({ name: 'Theirs', notify_emails: ['ops@example.com'] });
  });

  test("a source's form says that its credentials stay on their host", async () => {
    const { page, cw } = world;
    const credentials = { type: 'bearer', token: 'hush' };
    const { id } = await root().post('/v1/sources', {
      platform: 'magento',
      load_url: `${cw.apiUrl}/{id}`,
      credentials,
    });
    await page.goto(`/sources/${id}`);
    await button(page, 'Edit').click();
    await field(page, 'Load URL').fill(`${cw.ingestUrl}/{id}`);
    await sees(page.getByRole('dialog'), 'The stored credentials do not go to another host');
    await confirm(page, 'Cancel');
    await root().remove(`/v1/sources/${id}`);
  });

  test("an endpoint's past events are counted, and then sent", async () => {
    const { page, cw } = world;
    const ids = await Promise.all(['past.wanted', 'past.other'].map((type) => root().logged({ type, data: {} })));
    const erp = await subscribe(cw, undefined, { event_types: ['past.*'] });
    await page.goto(`/endpoints/${erp.id}`);
    await button(page, 'Send past events').click();
    await field(page, 'Accepted since').fill('2020-01-01T00:00');
    await field(page, 'Event type').fill('past.wanted');
    await confirm(page, 'Count first');
    await sees(page.getByRole('dialog'), '1 would be sent');
    expect(erp.requests).toEqual([]);
    await confirm(page, 'Send');
    await sees(page.getByRole('status'), '1 queued to be sent');
    await erp.arrived(1);
    expect(erp.requests[0].headers['webhook-id']).toBe(ids[0]);
    await root().remove(`/v1/endpoints/${erp.id}`);
  });

  test('a built-in name is refused, and an example reaches the page and a test as it was written', async () => {
    const { page, cw } = world;
    const erp = await subscribe(cw);
    const example = '{"id":820982911946154508,"total":19.90}';
    await goTo(page, 'Catalogue');
    await button(page, 'Add event type').click();
    await field(page, 'Type').fill('Order.Placed');
    await field(page, 'Example').fill(example);
    await confirm(page, 'Add');
    await sees(page.getByRole('alert'), 'Type "order.placed" is built in');
    await field(page, 'Type').fill(erp.type);
    await confirm(page, 'Add');
    await page.getByRole('link', { name: erp.type }).click();
    await sees(page.getByRole('group', { name: 'Example' }), /820982911946154508,\s+"total": 19\.90/);
    await button(page, 'Add next version').click();
    await confirm(page, 'Add');
    await page.getByRole('heading', { name: 'Catalogue' }).waitFor();

    await page.goto(`/endpoints/${erp.id}`);
    await sees(page, `Version 1 (the newest is 2) of ${erp.type}`);
    await button(page, 'Send test').click();
    await field(page, 'Event type').fill(erp.type);
    await field(page, 'Version').selectOption('2');
    await field(page, 'Event type').press('Enter');
    await erp.arrived(1);
    expect(erp.requests[0].body.toString().replace(/\s/g, '')).toMatch(
      new RegExp(`"schema_version":1,.*"data":\\${example}`),
    );
    await confirm(page, 'Done');
    await root().remove(`/v1/endpoints/${erp.id}`);
  });
}
