import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { request } from 'undici';
import { checkEndpoint, Egress, parseTarget } from '#webhook';
import { endpointAt, Fixtures, LOOPBACK, message } from './fixtures.js';

const SETTING = 'CARTWIRE_ALLOWED_NETWORKS';
const fixtures = new Fixtures();
afterAll(() => fixtures.close());

async function portOf(server: Server): Promise<number> {
  await once(fixtures.keep(server).listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

const resolve = async () => ['127.0.0.1'];

test.each([
  [' https://ERP.test \n', 'https://erp.test/', 'https://erp.test/'],
  ['HTTP://order_sync:8080/', 'http://order_sync:8080/', 'http://order_sync:8080/'],
  [
    'https://u:p@erp.test/a?key=k1&k2&k3==#top',
    'https://erp.test/a?key=k1&k2&k3==',
    'https://erp.test/a?key=***&***&***',
  ],
])('%j is dialled as %s and shown as %s', (text, dial, display) => {
  expect(parseTarget(text)).toMatchObject({ dial, display });
});

test.each(['', 'erp.test/hook', 'ftp://erp.test', 'https://', 'https://a b', 'https://erp.test:0'])(
  '%j is no target',
  (text) => expect(() => parseTarget(text)).toThrow(/^must /),
);

test('what was saved is what is sent: an underscore, spaces around, no path', async () => {
  const receiver = await fixtures.receiver();
  const endpoint = endpointAt(` http://order_sync:${receiver.port} `);
  await checkEndpoint(new Egress({ allowedNetworks: LOOPBACK, resolve }), endpoint, endpoint.secrets, 'cartwire');
  expect(await fixtures.sender().send(endpoint, message())).toMatchObject({ status_code: 200 });
  expect(receiver.requests[0]).toMatchObject({ url: '/', headers: { host: `order_sync:${receiver.port}` } });
});

test.each(['127.0.0.1', '[::ffff:127.0.0.1]', '2130706433', '0x7f.1', 'erp.test'])(
  'the host %s is refused when saved and when sent, until the operator allows it',
  async (host) => {
    let connections = 0;
    const port = await portOf(createServer((_, response) => response.end()).on('connection', () => connections++));
    const egress = new Egress({ allowedNetworks: [], resolve });
    for (const protocol of ['http', 'https']) {
      const endpoint = endpointAt(`${protocol}://${host}:${port}/`);
      await expect(checkEndpoint(egress, endpoint, endpoint.secrets, 'cartwire')).rejects.toThrow(SETTING);
      const result = await fixtures.sender({ allowedNetworks: [] }).send(endpoint, message());
      expect(result).toMatchObject({ status_code: null, error: expect.stringContaining(SETTING) });
      const dispatcher = fixtures.keep(egress.dispatcher());
      await expect(request(endpoint.secrets.url, { dispatcher })).rejects.toThrow(SETTING);
    }
    expect(connections).toBe(0);

    const allowed = fixtures.sender({ allowedNetworks: ['127.0.0.1'] });
    expect(await allowed.send(endpointAt(`http://${host}:${port}/`), message())).toMatchObject({ status_code: 200 });
  },
);

test("of a name's addresses only the allowed ones are dialled", async () => {
  const receiver = await fixtures.receiver();
  const sender = fixtures.sender({ allowedNetworks: ['127.0.0.2'], resolve: async () => ['127.0.0.1', '127.0.0.2'] });
  const { error } = await sender.send(endpointAt(`http://erp.test:${receiver.port}`), message());
  expect(error).toContain('ECONNREFUSED 127.0.0.2');
  expect(receiver.requests).toEqual([]);
});

test('a name that does not resolve yet can be saved, but not for plain HTTP', async () => {
  const egress = new Egress({ allowedNetworks: [], resolve: () => Promise.reject(new Error('ENOTFOUND')) });
  await egress.check('https://erp.test/');
  await expect(egress.check('http://erp.test/')).rejects.toThrow('must use https://');
});

test('a token URL passes the same guard', async () => {
  const tokens = await fixtures.receiver();
  const auth = {
    type: 'oauth2',
    token_url: tokens.url,
    client_id: 'a',
    client_secret: 'b',
    client_auth: 'basic',
  } as const;
  const endpoint = endpointAt('http://127.0.0.2:9/', {}, { auth });
  const options = { allowedNetworks: ['127.0.0.2'] };
  await expect(checkEndpoint(new Egress(options), endpoint, endpoint.secrets, 'cartwire')).rejects.toMatchObject({
    field: 'auth.token_url',
    message: expect.stringContaining(SETTING),
  });
  expect((await fixtures.sender(options).send(endpoint, message())).error).toContain(SETTING);
  expect(tokens.requests).toEqual([]);
});

test('a proxy needs no entry, and never hears of a forbidden destination', async () => {
  const heard: IncomingMessage[] = [];
  const proxy = createServer().on('connect', (asked, socket) => {
    heard.push(asked);
    socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  const egressProxy = `http://user:p%40ss@127.0.0.1:${await portOf(proxy)}`;
  const sender = fixtures.sender({ allowedNetworks: ['127.0.0.2'], egressProxy });
  expect((await sender.send(endpointAt('https://127.0.0.3:9/'), message())).error).toContain(SETTING);
  expect((await sender.send(endpointAt('https://127.0.0.2:9/'), message())).error).toBe(
    'the egress proxy answered 502',
  );
  expect(heard.map(({ url, headers }) => [url, headers['proxy-authorization']])).toEqual([
    ['127.0.0.2:9', `Basic ${btoa('user:p@ss')}`],
  ]);
});

test('webhooks pass through a proxy, over one tunnel', async () => {
  const receiver = await fixtures.receiver();
  const tunnels: unknown[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(receiver.port, '127.0.0.1'), socket, () => undefined);
  });
  const sender = fixtures.sender({ egressProxy: `http://127.0.0.1:${await portOf(proxy)}` });
  const endpoint = endpointAt(`http://erp.test:${receiver.port}`);
  for (let sends = 0; sends < 2; sends++) expect((await sender.send(endpoint, message())).status_code).toBe(200);
  expect(tunnels).toEqual([`127.0.0.1:${receiver.port}`]);
});
