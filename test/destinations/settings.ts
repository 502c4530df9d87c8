import { execute, PACKAGE_DIR, type Installation } from '../rig/index.js';
import { KINDS, withPort, type World } from './world.js';

const HOST_KEY = `host_key=SHA256:${'A'.repeat(43)}`;
const AWS = { type: 'aws', access_key_id: 'key', secret_access_key: 'secret' };
const QUEUE = 'sqs://127.0.0.1/1/orders?region=eu-central-1';

export function settings(world: () => World, cartwire: () => Installation): void {
  // Saving connects to nothing. These endpoints take a type that is never published.
  const save = (fields: object) => cartwire().api('POST', '/v1/endpoints', { event_types: ['never.sent'], ...fields });

  describe('saving an endpoint', () => {
    test.each<[string, object, string, string]>([
      ['ftp://127.0.0.1/in', {}, 'url', 'must begin with one of https://, kafkas://'],
      ['kafka://127.0.0.1:1,127.0.0.1:2/orders', {}, 'url', '?broker='],
      ['kafka://127.0.0.1', {}, 'url', 'must end in a topic'],
      ['kafka://127.0.0.1/__consumer_offsets', {}, 'url', "Kafka's own"],
      ['kafka://127.0.0.1/orders?password=secret', {}, 'url', 'only these parameters: broker, mechanism'],
      ['kafka://127.0.0.2/orders', {}, 'url', 'not a public address'],
      ['kafka://127.0.0.1/orders?broker=127.0.0.2:9092', {}, 'url', 'not a public address'],
      ['kafka://127.0.0.1/orders', { auth: AWS }, 'auth.type', '"basic" for Kafka'],
      ['kafka://127.0.0.1/orders', { method: 'PUT' }, 'method', 'only for HTTP'],
      ['amqp://127.0.0.1?queue=orders', {}, 'auth', 'is needed for RabbitMQ'],
      ['amqp://a:b@127.0.0.1/vhost', {}, 'url', '?queue=name'],
      ['amqp://a:b@127.0.0.1?exchange=shop&routing_key=a&routing_key=b', {}, 'url', 'only one routing_key'],
      ['amqp://a:b#c@127.0.0.1?queue=orders', {}, 'url', 'percent-encoded'],
      [QUEUE, {}, 'auth', 'never used'],
      [QUEUE, { auth: AWS, compression: 'gzip' }, 'compression', 'only text'],
      [QUEUE, { auth: AWS, headers: { a: '1', b: '1', c: '1', d: '1', e: '1', f: '1' } }, 'headers', 'SQS takes 10'],
      ['sqs://127.0.0.1/1/orders', { auth: AWS }, 'url', 'must name its region'],
      ['https://127.0.0.1/1/orders', { auth: AWS }, 'url', 'sqs://'],
      ['sftp://a:b@127.0.0.1/in', {}, 'url', 'ssh-keyscan -p 22 127.0.0.1'],
      [`sftp://erp@127.0.0.1/in?${HOST_KEY}`, {}, 'auth', 'is needed for SFTP'],
      [
        `sftp://127.0.0.1/in?${HOST_KEY}`,
        { auth: { type: 'ssh_key', username: 'a', private_key: 'b' } },
        'auth.private_key',
        'no passphrase',
      ],
    ])('refuses %s with %j', async (url, fields, field, words) => {
      const { status, body } = await save({ url, ...fields });
      expect([status, body.errors]).toEqual([
        422,
        [expect.objectContaining({ field, message: expect.stringContaining(words) })],
      ]);
    });

    test("refuses one of the installation's own topics, however it is spelled", async () => {
      const url = `kafka://${cartwire().brokers[0]}/${cartwire().topic('inbox').replace('.', '%2E')}`;
      expect((await save({ url })).body.detail).toContain("Cartwire's");
    });

    test.each(KINDS)('keeps the credentials of %s secret, and from any other origin', async (kind) => {
      const { url, auth = { type: 'basic', username: 'warehouse', password: 'a-long-password' } } = (
        await world()[kind].box('secret')
      ).endpoint;
      const { body: made } = await save({ url, auth });
      const patch = (fields: object) => cartwire().api('PATCH', `/v1/endpoints/${made.id}`, fields);
      expect(made).toMatchObject({ url, auth_type: auth.type });
      const [row] = await cartwire().sql('SELECT e::text FROM endpoints e WHERE id = $1', [made.id]);
      const shown = JSON.stringify([made, row, (await cartwire().api('GET', '/v1/changes')).body]);
      for (const secret of Object.values(auth).slice(2))
        expect(shown).not.toContain(secret.split('\n').at(-3) ?? secret);

      const renamed = await patch({ url: url.replace('secret', 'renamed'), auth: made.auth });
      expect(renamed.body.auth_type).toBe(auth.type);
      const moved = kind === 'kafka' ? `${url}?broker=127.0.0.1:1` : withPort(url, 1);
      expect((await patch({ url: moved, auth: made.auth })).body.detail).toContain('must be given again');
      const { body } = await patch({ url: moved });
      expect(kind === 'kafka' ? body.auth : body.errors[0].field).toBe(kind === 'kafka' ? null : 'auth');
    });
  });

  test('no client is loaded before an endpoint needs it, and none writes to the log', async () => {
    const script = `
      const loaded = () => Object.keys(require.cache).join().match(/(?<=node_modules.)(amqplib|ssh2|@aws-sdk|kafkajs)/g);
      import('#webhook').then(async ({ destinationFor }) => {
        const before = loaded();
        const link = { onClose() {}, dial: () => Promise.reject(new Error()) };
        await destinationFor('amqp://host').connect({}, link).catch(() => {});
        console.log(before, ...new Set(loaded()));
        const urlParts = { host: '127.0.0.1', port: 1, path: [], parameters: new URLSearchParams('region=eu-central-1') };
        await destinationFor('sqs://host').connect({ urlParts, endpoint: { secrets: { auth: {} } } }, link);
      });`;
    const result = await execute(process.execPath, ['-e', script], { cwd: PACKAGE_DIR, env: {} });
    expect(result).toEqual({ code: 0, stdout: 'null amqplib\n', stderr: '' });
  });
}
