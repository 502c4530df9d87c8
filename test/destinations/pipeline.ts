import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, kcat, scratchDir, type Installation } from '../rig/index.js';
import type { Fixtures } from '../sending/fixtures.js';
import { relayTo } from './listener.js';
import { KINDS, withPort, type World } from './world.js';

const CSV = { content_type: 'text/csv', body: '{{ data.object.id }},{{ data.object.step }}' };

export function pipeline(world: () => World, cartwire: () => Installation, fixtures: Fixtures): void {
  const create = async (fields: object): Promise<string> => {
    const { status, body } = await cartwire().api('POST', '/v1/endpoints', fields);
    expect([status, body.detail]).toEqual([201, undefined]);
    return body.id;
  };
  const deliveries = (id: string, status: string, count: number) =>
    eventually(async () => {
      const { data } = (await cartwire().api('GET', `/v1/deliveries?endpoint_id=${id}&status=${status}`)).body;
      expect(data).toHaveLength(count);
      return data;
    });

  describe.each(KINDS)('through the pipeline, %s', (kind) => {
    test('gets the filtered events of an entity by its template and in order, after a retry', async () => {
      const box = await world()[kind].box(kind === 'sqs' ? 'ordered.fifo' : 'ordered');
      const relay = fixtures.keep(await relayTo(box.endpoint.url));
      relay.refusals = 1;
      const type = `${kind}.stepped`;
      const id = await create({
        ...box.endpoint,
        url: withPort(box.endpoint.url, relay.port),
        event_types: [type],
        filter: 'data.object.step != 2',
        template: CSV,
        ordering: 'entity',
        retry_schedule_seconds: [0],
      });
      await cartwire().publish([1, 2, 3, 4].map((step) => ({ type, data: { object: { id: '7', step } } })));
      const logged = await deliveries(id, 'delivered', 3);
      const arrived = await box.read();
      const details = await Promise.all(
        logged.map(async ({ id }) => (await cartwire().api('GET', `/v1/deliveries/${id}`)).body),
      );
      const attempts = details.flatMap(({ attempts }) => attempts).sort((a, b) => a.at.localeCompare(b.at));
      expect(attempts.map(({ status_code, request_body }) => `${status_code} ${request_body.trim()}`)).toEqual([
        'null 7,1',
        '200 7,1',
        '200 7,3',
        '200 7,4',
      ]);
      const lines = arrived.map(({ body }) => body.toString().trim());
      expect(kind === 'sftp' ? lines.sort() : lines).toEqual(['7,1', '7,3', '7,4']);
      for (const { key, headers } of arrived) expect(kind === 'sftp' ? key : headers['content-type']).toContain('csv');
    });

    test('fails a test and dead-letters an event while it is missing, and gets both once it is made', async () => {
      const { endpoint } = await world()[kind].box('made-early');
      const type = `${kind}.missed`;
      const id = await create({
        ...endpoint,
        url: endpoint.url.replace('made-early', 'made-late'),
        event_types: [type],
      });
      await cartwire().publish({ type, data: { object: { id: '7' } } });
      const [failed] = await deliveries(id, 'failed', 1);
      expect(failed).toMatchObject({
        status_code: 404,
        reason: 'refused',
        error: expect.stringMatching(/made-late|not exist/),
      });
      const letters = await kcat.consume(cartwire().brokers, cartwire().topic('dlq'));
      expect(letters.filter(({ value }) => value!.includes(id))).toHaveLength(1);
      await cartwire().api('POST', `/v1/endpoints/${id}/test`, {});
      await deliveries(id, 'failed', 2);

      const box = await world()[kind].box('made-late');
      await cartwire().api('POST', `/v1/deliveries/${failed.id}/replay`, {});
      await cartwire().api('POST', `/v1/endpoints/${id}/test`, {});
      await deliveries(id, 'delivered', 2);
      const types = (await box.read()).map(({ body }) => JSON.parse(body.toString()).type);
      expect(types.sort()).toEqual(['cartwire.test', type]);
    });
  });

  test('the CLI adds a folder with a key from a file, and its test names what is wrong', async () => {
    const { endpoint } = await world().sftp.box('cli');
    const { username, private_key } = endpoint.auth as { username: string; private_key: string };
    const dir = scratchDir();
    fixtures.keep({ close: dir.remove });
    writeFileSync(join(dir.path, 'key'), private_key);
    const auth = ['type=ssh_key', `username=${username}`, `private_key@=${join(dir.path, 'key')}`].flatMap((member) => [
      '--auth',
      member,
    ]);
    const url = endpoint.url.replace('/cli?', '/none?');
    const made = await cartwire().cli(['endpoints', 'create', url, ...auth, '--type', 'never.sent', '--json']);
    const { code, stdout } = await cartwire().cli(['endpoints', 'test', JSON.parse(made.stdout).id]);
    expect([code, stdout]).toEqual([1, expect.stringMatching(/^Failed: 404 .*\nthe server has no folder/)]);
  });
}
