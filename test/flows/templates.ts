import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { deferred } from '#runtime';
import { clientOf } from '../api/client.js';
import { eventually, scratchDir, type Installation } from '../rig/index.js';
import { parseAll } from './parsers.js';
import { range, subscribe, waitAsAnOldFault } from './subscribe.js';

const ORDER = '{"object":{"id":9007199254740993,"total":19.90,"note":"<&>","customer":{"email":"ada@shop.test"}}}';
const XML = {
  content_type: 'application/xml; charset=utf-8',
  body: '<order id="{{ data.object.id }}" to="{{ data.object.customer.email }}">{{ data.object.total }}{{ data.object.note }}</order>',
};
const SHARE = { body: '{"share": {{ 10 | divided_by: data.n }}}' };
const withheld_fields = ['data.object.customer'];

export function templates(installation: () => Installation): void {
  const publishOrder = async (type: string) =>
    (await installation().publish(`{"type":"${type}","data":${ORDER}}`)).body.id;

  test.concurrent('what is rendered is sent, signed, logged and previewed, without the withheld fields', async () => {
    const [cw, root] = [installation(), clientOf(installation())];
    const erp = await subscribe(cw, undefined, { template: XML, method: 'put', withheld_fields });
    const event_id = await publishOrder(erp.type);
    const { attempts } = await erp.settled(event_id, 'delivered');

    const [{ method, headers, body }] = erp.requests;
    const sent = '<order id="9007199254740993" to="">19.90&lt;&amp;&gt;</order>';
    expect([method, headers['content-type'], String(body)]).toEqual(['PUT', XML.content_type, sent]);
    const signature = new Webhook(erp.secret).sign(
      event_id,
      new Date(1000 * Number(headers['webhook-timestamp'])),
      body,
    );
    expect(headers['webhook-signature']).toBe(signature);
    expect(attempts).toMatchObject([{ request_body: sent, content_type: XML.content_type }]);

    const path = `/v1/endpoints/${erp.id}`;
    const preview = (edits = {}) => root.post(`${path}/preview`, { event_id, ...edits });
    expect(await preview()).toEqual({ method: 'PUT', content_type: XML.content_type, body: sent, error: null });
    expect((await preview({ withheld_fields: [] })).body).toContain('to="ada@shop.test"');
    expect((await preview({ payload: 'thin' })).body).toBe('<order id="9007199254740993" to=""></order>');
    expect(await preview({ template: SHARE })).toMatchObject({ body: null, error: 'line 1: division by zero' });
    expect((await preview({ event_id: undefined })).body).toContain('test-order');
    expect(await root.get(path)).toMatchObject({ template: XML, withheld_fields });

    await root.post(`${path}/test`, { type: 'order.placed' });
    await erp.arrived(2);
    expect(String(erp.requests[1].body)).toBe('<order id="test-order" to="">23.80</order>');
  });

  test.concurrent('a template is checked when saved, and previewed only for a store of its endpoint', async () => {
    const [cw, root] = [installation(), clientOf(installation())];
    const store_ids = [(await root.post('/v1/stores', { id: 'templated' })).id];
    const erp = await subscribe(cw, undefined, { template: XML, store_ids });
    const path = `/v1/endpoints/${erp.id}`;
    for (const [template, field] of [
      [{ body: '{% include "package.json" %}' }, 'template.body'],
      [{ body: '{"a": {{ id }}' }, 'template.body'],
      [{ ...XML, content_type: 'text/xml\r\nX-Other: 1' }, 'template.content_type'],
      [{ ...XML, content_type: 'text/xml; charset=latin1' }, 'template.content_type'],
    ]) {
      expect((await cw.api('PATCH', path, { template })).body).toMatchObject({ status: 422, field });
      expect((await cw.api('POST', `${path}/preview`, { template })).body).toMatchObject({ status: 422, field });
    }
    const event_id = await root.logged({ type: erp.type, data: {} });
    expect((await cw.api('POST', `${path}/preview`, { event_id })).body).toMatchObject({
      status: 422,
      field: 'event_id',
    });
  });

  test.concurrent('an event that it fails on is held out of its batch, and goes once it is mended', async () => {
    const cw = installation();
    const erp = await subscribe(cw, undefined, { template: SHARE, batch: { max_events: 3, max_wait_ms: 300 } });
    const ids = await erp.publishAll([4, 0, 5].map((n) => ({ data: { n } })));
    expect(await erp.settled(ids[1], 'held')).toMatchObject({
      reason: 'template_error',
      error: 'The template fails: line 1: division by zero',
      attempts: [],
    });
    expect((await erp.settled(ids[2], 'delivered')).attempts).toMatchObject([{ request_body: '{"share": 2}' }]);
    await erp.logged({ held: 1, delivered: 2 });
    await waitAsAnOldFault(cw, erp);

    await erp.change({ template: { body: '{"share": {{ data.n }}}' } });
    await erp.logged({ delivered: 3 });
    const shares = erp.requests.flatMap(({ body, headers }) => new Webhook(erp.secret).verify(body, headers).events);
    expect(shares.map(({ share }) => share).sort()).toEqual([0, 2, 2.5]);
  });

  test.concurrent('a batch of CSV is one file, and the log takes any character', async () => {
    const template = { content_type: 'text/csv', body: 'n,note\n{{ data.n }},{{ data.note }}' };
    const erp = await subscribe(installation(), undefined, { template, batch: { max_events: 3, max_wait_ms: 5000 } });
    await erp.publishAll(range(3).map((n) => ({ data: { n, note: '=a,\x01' } })));
    await erp.logged({ delivered: 3 });
    const [[heading, ...rows]] = await parseAll([['csv', String(erp.requests[0].body)]]);
    expect([heading, rows.sort()]).toEqual([['n', 'note'], range(3).map((n) => [`${n}`, "'=a,\x01"])]);

    await erp.change({ batch: null });
    const { attempts } = await erp.settled(await erp.publish({ data: { note: '\0' } }), 'delivered');
    expect([String(erp.requests[1].body), attempts[0].request_body]).toEqual(['n,note\n,\0', 'n,note\n,\ufffd']);
  });

  test.concurrent('a batch keeps to `max_bytes` as rendered, and sends each event once', async () => {
    const template = { body: `{"n": {{ data.n }}, "padding": "${'x'.repeat(1500)}"}` };
    const batch = { max_events: 10, max_bytes: 4000, max_wait_ms: 300 };
    const erp = await subscribe(installation(), undefined, { template, batch });
    await erp.publishAll(range(10).map((n) => ({ data: { n } })));
    await erp.logged({ delivered: 10 });
    const batches = erp.requests.map(({ body }) => JSON.parse(String(body)).events.map(({ n }) => n));
    expect(batches.flat().sort()).toEqual(range(10));
    expect(Math.max(...batches.map(({ length }) => length))).toBe(2);
  });

  test.concurrent('endless templates are held, and large results are sent some at a time', async () => {
    const cw = installation();
    const loop = (body: string) => ({
      content_type: 'text/plain',
      body: `{% for i in (1..data.n) %}${body}{% endfor %}`,
    });
    const endless = await subscribe(cw, undefined, { template: loop('') });
    const { error } = await endless.settled(await endless.publish({ data: { n: 1e12 } }), 'held');
    expect(error).toContain('more than the limit of 500,000 steps');

    const store_id = (await clientOf(cw).post('/v1/stores', { id: 'wordy' })).id;
    const options = { template: loop('x'.repeat(1500)), compression: 'gzip', timeout_ms: 30_000 };
    const checked = deferred<number>();
    const hanging = await subscribe(cw, () => checked.promise, options);
    await hanging.publishAll(range(24).map(() => ({ store_id, data: { n: 1000 } })));
    await eventually(async () =>
      expect(await hanging.deliveries('status=held')).toContainEqual(
        expect.objectContaining({ reason: 'template_busy' }),
      ),
    );
    expect(hanging.requests.length * 1_500_000).toBeLessThanOrEqual(32 << 20);
    for (const { id } of [endless, hanging]) await clientOf(cw).remove(`/v1/endpoints/${id}`);
    // A later stop of the services would wait for the open requests.
    checked.resolve(200);
  });

  test.concurrent(
    'the CLI sets a template from a starter or a file, previews it, and says why a test is held',
    async () => {
      const cw = installation();
      const erp = await subscribe(cw);
      const endpoints = (command: string, ...args: string[]) => cw.cli(['endpoints', command, erp.id, ...args]);
      const started = await endpoints('update', '--starter', 'csv', '--method', 'patch', '--json');
      expect(JSON.parse(started.stdout)).toMatchObject({ method: 'PATCH', template: { content_type: 'text/csv' } });

      const scratch = scratchDir();
      const file = join(scratch.path, 'order.xml.liquid');
      writeFileSync(file, '<share>{{ 10 | divided_by: data.n }}</share>\n');
      const event = await clientOf(cw).logged({ type: 'note.made', data: { n: 4 } });
      expect(await endpoints('preview', event, '--template', file)).toMatchObject({
        code: 0,
        stdout: '<share>2.5</share>\n',
      });
      await endpoints('update', '--template', file);
      scratch.remove();
      expect(await endpoints('test')).toMatchObject({
        code: 1,
        stdout: 'Held: The template fails: line 1: division by zero\n',
      });
    },
  );
}
