import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { compileSchema, Catalogue } from '#contracts';
import { closeReceivers, subscribe } from './flows/subscribe.js';
import { eventually, freePort, install, program, scratchDir, type Installation } from './rig/index.js';

const dir = scratchDir();
let cw: Installation;
let mailpit: ChildProcess;
let ports: { smtp: number; http: number };

async function startMailpit() {
  mailpit = spawn(
    await program('mailpit'),
    [
      ...['--smtp', `127.0.0.1:${ports.smtp}`, '--listen', `127.0.0.1:${ports.http}`],
      ...['--database', join(dir.path, 'mail.db'), '--smtp-allowed-recipients', '@shop\\.test$'],
      ...['--disable-version-check', '--smtp-disable-rdns'],
    ],
    { stdio: 'ignore' },
  );
  await eventually(() => mailpitApi('messages'));
}
const stopMailpit = () => (mailpit.kill(), once(mailpit, 'exit'));
const mailpitApi = async (path: string) => (await fetch(`http://127.0.0.1:${ports.http}/api/v1/${path}`)).json();

beforeAll(async () => {
  ports = { smtp: await freePort(), http: await freePort() };
  await startMailpit();
  cw = await install({
    env: {
      CARTWIRE_SMTP_URL: `smtp://127.0.0.1:${ports.smtp}`,
      CARTWIRE_OPERATOR_EMAILS: 'operator@shop.test',
      CARTWIRE_NOTICE_INTERVAL_SECONDS: '0.5',
      CARTWIRE_DLQ_NOTICE_THRESHOLD: '2',
    },
  });
  await Promise.all([cw.serve(), cw.serve(['audit'])]);
}, 300_000);
afterAll(async () => {
  await Promise.all([closeReceivers(), stopMailpit(), cw.stop()]);
  dir.remove();
});

/** Waits until there are so many notices about these endpoints, all published and mailed. */
const noticed = (count: number, ...endpoints: { id: string }[]) =>
  eventually(async () => {
    const rows = await cw.sql(
      'SELECT published_at IS NOT NULL AND mailed_at IS NOT NULL AS done FROM notices WHERE endpoint_id = ANY($1)',
      [endpoints.map(({ id }) => id)],
    );
    expect(rows).toEqual(Array(count).fill({ done: true }));
  });

async function mailTo(address: string) {
  const { messages } = await mailpitApi(`search?query=to:${address}`);
  return Promise.all(messages.map(({ ID }: { ID: string }) => mailpitApi(`message/${ID}`)));
}

const addStore = (id: string, fields = {}) => cw.api('POST', '/v1/stores', { id, name: id, ...fields });
const eventsOf = ({ requests }: { requests: { body: Buffer }[] }) =>
  requests.map(({ body }) => JSON.parse(String(body)));

async function gone(store_id: string, options: object) {
  const endpoint = await subscribe(cw, () => 410, { store_ids: [store_id], ...options });
  await endpoint.publish({ store_id });
  return endpoint;
}

test('the owner of a disabled endpoint is told once, and no other store hears of it', async () => {
  await addStore('north', { notify_emails: ['north@shop.test'] });
  await addStore('south');
  const watch = (event_types: string[], store_ids?: string[]) => subscribe(cw, undefined, { event_types, store_ids });
  const everywhere = await watch(['cartwire.endpoint.disabled']);
  const north = await watch(['cartwire.*'], ['north']);
  const south = await watch(['cartwire.*'], ['south']);
  const unasked = await watch(['*', '*.disabled']);

  const description = 'ERP\r\nBcc: other@shop.test <b>';
  const own = await gone('north', { notify_emails: ['erp@shop.test', 'ERP@shop.test'], description });
  const stores = await gone('north', {});
  const shared = await gone('north', { store_ids: ['north', 'south'] });
  await noticed(3, own, stores, shared);

  const named = (id: string) => [{ Text: expect.stringContaining(id), HTML: '', Bcc: [] }];
  expect(await mailTo('erp@shop.test')).toMatchObject(named(`${own.id} ERP Bcc: other@shop.test <b>`));
  expect(await mailTo('north@shop.test')).toMatchObject(named(stores.id));
  expect(await mailTo('operator@shop.test')).toMatchObject(named(shared.id));

  await Promise.all([everywhere.logged({ delivered: 3 }), north.logged({ delivered: 2 })]);
  expect(
    eventsOf(north)
      .map(({ data }) => data.object.id)
      .sort(),
  ).toEqual([own.id, stores.id].sort());
  expect(south.requests).toEqual([]);
  expect(eventsOf(unasked).filter(({ type }) => type.startsWith('cartwire.'))).toEqual([]);
  const catalogue = new Catalogue(new Map());
  for (const { type, data } of eventsOf(everywhere)) {
    expect(data.reason).toBe('gone');
    expect(compileSchema(catalogue.find(type, 1)!.schema)(data)).toBeUndefined();
  }

  const { token } = (await cw.api('POST', '/v1/keys', { role: 'viewer', store_ids: ['north'] })).body;
  const { text } = await cw.api('GET', '/v1/events?type=cartwire.*', undefined, token);
  expect([own, shared].map(({ id }) => text.includes(id))).toEqual([true, false]);
});

test('a growing queue is told of once an hour, and failing notices cause no more', async () => {
  await addStore('east', { notify_emails: ['east@shop.test'] });
  const refusing = (options = {}) => subscribe(cw, () => 400, { store_ids: ['east'], ...options });
  const watcher = await refusing({ event_types: ['cartwire.dlq.growing'] });
  const [first, second, third, quiet] = [await refusing(), await refusing(), await refusing(), await refusing()];
  const twice = [{ store_id: 'east' }, { store_id: 'east' }];
  await Promise.all([first.publishAll(twice), second.publishAll(twice), quiet.publish(twice[0])]);
  await watcher.logged({ failed: 2 });
  expect(eventsOf(watcher).map(({ data }) => data.dead_lettered)).toEqual([2, 2]);

  // The third endpoint's notice shows that the queues have been looked at again.
  await first.publishAll(twice);
  await first.logged({ failed: 4 });
  await third.publishAll(twice);
  await noticed(1, third);
  await noticed(2, first, second, quiet, watcher);
  expect((await mailTo('east@shop.test'))[0].Text).toContain('2 deliveries went to the dead-letter queue');
});

test('notices wait for the mail server and come as one mail, though another address is refused', async () => {
  await stopMailpit();
  const options = { notify_emails: ['nobody@elsewhere.test', 'team@shop.test'] };
  const endpoints = await Promise.all([1, 2, 3].map(() => gone('default', options)));
  await eventually(async () => expect(await cw.sql('SELECT FROM notices WHERE mailed_at IS NULL')).toHaveLength(3));
  await startMailpit();
  await noticed(3, ...endpoints);
  const mails = await mailTo('team@shop.test');
  expect(mails).toMatchObject([{ Subject: 'Cartwire: 3 webhook endpoints need attention' }]);
  for (const { id } of endpoints) expect(mails[0].Text).toContain(id);
});
