import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { eventually, execute, freePort, PACKAGE_DIR } from '../rig/index.js';
import { endpointAt, Fixtures, message } from './fixtures.js';

const fixtures = new Fixtures();
afterEach(() => fixtures.close());

const endpointsAt = (url: string, count: number, options = {}) =>
  Array.from({ length: count }, (_, n) => ({ ...endpointAt(url, options), id: `ep_${new URL(url).port}_${n}` }));

test('endpoints that hang take half of the sockets, and a new endpoint still gets one', async () => {
  const sender = fixtures.sender({ maxSockets: 64 });
  const [hanging, healthy] = await Promise.all([fixtures.receiver(() => undefined), fixtures.receiver()]);
  const endpoints = endpointsAt(hanging.url, 100, { timeout_ms: 100 });
  for (const some of [endpoints.slice(0, 50), endpoints.slice(50)])
    await Promise.all(some.map((endpoint) => sender.send(endpoint, message())));

  const admitted = endpoints.filter((endpoint) => {
    const hasRoom = sender.hasRoom(endpoint);
    if (hasRoom) void sender.send({ ...endpoint, timeout_ms: 30_000 }, message());
    return hasRoom;
  });
  expect(admitted).toHaveLength(32);
  expect(await sender.send(endpoints[99]!, message())).toMatchObject({
    status_code: null,
    local_fault: true,
    error: expect.stringContaining('the limit is 64'),
  });
  expect(await sender.send(endpointAt(healthy.url), message())).toMatchObject({ status_code: 200 });
});

test('untried endpoints leave sockets for one that is known to answer', async () => {
  const sender = fixtures.sender({ maxSockets: 64 });
  const [hanging, healthy] = await Promise.all([fixtures.receiver(() => undefined), fixtures.receiver()]);
  const known = endpointAt(healthy.url);
  await sender.send(known, message());
  for (const endpoint of endpointsAt(hanging.url, 200)) void sender.send(endpoint, message());

  await eventually(() => expect(hanging.requests).toHaveLength(56));
  const results = await Promise.all([1, 2, 3].map(() => sender.send(known, message())));
  expect(results.map(({ status_code }) => status_code)).toEqual([200, 200, 200]);
});

test('an endpoint that begins to hang takes a third of the sockets', async () => {
  const sender = fixtures.sender({ maxSockets: 60 });
  const receiver = await fixtures.receiver(() => (receiver.requests.length === 1 ? 200 : undefined));
  const endpoint = endpointAt(receiver.url);
  await sender.send(endpoint, message());
  let open = 0;
  for (; sender.hasRoom(endpoint); open++) void sender.send(endpoint, message());
  expect(open).toBe(20);
});

test('idle connections count towards the limit, and are closed to make room', async () => {
  const sender = fixtures.sender({ maxSockets: 4 });
  let open = 0;
  const receiver = await fixtures.receiver((_, { socket }) => {
    open++;
    socket!.once('close', () => open--);
    return 200;
  });
  for (let n = 0; n < 12; n++) {
    const result = await sender.send(endpointAt(`http://erp${n}.test:${receiver.port}`), message());
    expect(result.status_code).toBe(200);
  }
  await eventually(() => expect(open).toBe(4), { timeoutMs: 10_000 });
});

test('a proxy that is down is our fault, and a receiver that is down is not', async () => {
  const closed = `http://127.0.0.1:${await freePort()}`;
  const proxied = await fixtures.sender({ egressProxy: closed }).send(endpointAt(closed), message());
  const direct = await fixtures.sender().send(endpointAt(closed), message());
  expect([proxied.local_fault, direct.local_fault]).toEqual([true, undefined]);
  expect(direct.error).toContain('ECONNREFUSED');
});

test('a process with few descriptors keeps to half of them, and a full table is our fault', async () => {
  const { url } = await fixtures.receiver();
  const oauth = { type: 'oauth2', token_url: url, client_id: 'a', client_secret: 'b', client_auth: 'basic' } as const;
  const script = `
    import { openSync } from 'node:fs';
    import { Sender } from '${pathToFileURL(join(PACKAGE_DIR, 'dist/libs/webhook/src/index.js')).href}';
    const sender = new Sender({ allowedNetworks: ['127.0.0.0/8'], userAgent: 'test', topicPrefix: 'cartwire' });
    const [plain, withToken] = ${JSON.stringify([endpointAt(url), endpointAt(url, {}, { auth: oauth })])};
    const send = (endpoint) => sender.send(endpoint, { id: 'evt_1', body: Buffer.from('{}'), traceparent: '' });
    try { for (;;) openSync('/dev/null'); } catch {}
    const results = [await send(plain), await send(withToken)];
    results.push((await Promise.all(Array.from({ length: 200 }, () => send(plain)))).at(-1));
    console.log(JSON.stringify(results));`;
  const limited = ['-c', 'ulimit -n 400 && exec "$0" --input-type=module', process.execPath];
  const { stdout, stderr } = await execute('sh', limited, { input: script });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject(
    ['EMFILE', 'EMFILE', 'the limit is 200'].map((cause) => ({
      local_fault: true,
      error: expect.stringContaining(cause),
    })),
  );
});
