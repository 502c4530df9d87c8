import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS, type EndpointOptions } from '#contracts';
import { eventually, freePort, type Answer } from '../rig/index.js';
import { endpointAt, Fixtures, message } from './fixtures.js';

const fixtures = new Fixtures();
afterAll(() => fixtures.close());

async function answered(answer: Answer, options?: Partial<EndpointOptions>) {
  const sockets = new Set<Socket>();
  const receiver = await fixtures.receiver((request, response) => {
    sockets.add(response.socket!);
    return answer(request, response);
  });
  const [sender, endpoint] = [fixtures.sender(), endpointAt(receiver.url, options)];
  const send = () => sender.send(endpoint, message());
  const closed = () => eventually(() => expect([...sockets].every(({ destroyed }) => destroyed)).toBe(true));
  return { result: await send(), send, sender, receiver, sockets, closed };
}

test.each([
  [200, ''],
  [200, '{"broken'],
  [202, 'queued'],
  [204, ''],
])('%i with the body %j is an answer without an error', async (status, body) => {
  const { result } = await answered((_, response) => void response.writeHead(status).end(body));
  expect(result).toEqual({ status_code: status, latency_ms: expect.any(Number), ...(body && { response: body }) });
});

test('bytes that are no text are logged with replacement characters', async () => {
  const { result } = await answered((_, response) => void response.end(Buffer.from([0x6f, 0, 0xff])));
  expect(result).toMatchObject({ status_code: 200, response: 'o\uFFFD\uFFFD' });
});

test('a character across the limit is replaced, and the send counts', async () => {
  const start = 'a'.repeat(LIMITS.responseBytes - 2);
  const { result, receiver } = await answered((_, response) => void response.end(`${start}🛒`));
  expect(result).toMatchObject({ status_code: 200, response: `${start}\uFFFD`, response_truncated: true });
  expect(result.error).toBeUndefined();
  expect(receiver.requests).toHaveLength(1);
});

test('of a huge answer only the start is read, and the next send works', async () => {
  const page = Buffer.alloc(20 << 20, '<p>');
  const { result, closed, send } = await answered((_, response) => void response.writeHead(500).end(page));
  expect(result).toMatchObject({ status_code: 500, response_truncated: true });
  expect(result.response).toHaveLength(LIMITS.responseBytes);
  await closed();
  expect(await send()).toMatchObject({ status_code: 500 });
});

test.concurrent('a body that trickles for ever ends at the deadline, and keeps its status', async () => {
  const { result, closed } = await answered(
    (_, response) => {
      const dripping = setInterval(() => response.write('.'), 20);
      response.on('close', () => clearInterval(dripping)).flushHeaders();
    },
    { timeout_ms: 1500 },
  );
  expect(result).toMatchObject({ status_code: 200, error: 'timeout: the answer did not end within 1500 ms' });
  expect(result.latency_ms).toBeGreaterThanOrEqual(1500);
  await closed();
});

test.concurrent('the deadline covers a handshake that never ends, and closes its socket', async () => {
  const silent = fixtures.keep(createServer().listen(0, '127.0.0.1'));
  await once(silent, 'listening');
  const closed = once(silent, 'connection').then(([socket]) => once((socket as Socket).resume(), 'close'));
  const endpoint = endpointAt(`https://erp.test:${(silent.address() as AddressInfo).port}`, { timeout_ms: 1000 });
  const result = await fixtures.sender().send(endpoint, message());
  expect(result).toMatchObject({ status_code: null, error: 'timeout: no answer within 1000 ms' });
  await closed;
});

test.concurrent('the deadline covers a resolver that never answers', async () => {
  const sender = fixtures.sender({ resolve: () => new Promise(() => undefined) });
  const result = await sender.send(endpointAt('https://erp.test', { timeout_ms: 100 }), message());
  expect(result.error).toBe('timeout: no answer within 100 ms');
});

/** Answers each request with these bytes, a chunk at a time. */
async function answeredRaw(...chunks: string[]) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.setNoDelay().on('error', () => undefined));
    socket.on('data', async () => {
      for (const chunk of chunks) await sleep(socket.write(chunk, 'latin1') && chunks.length > 1 ? 5 : 0);
    });
  });
  await once(fixtures.keep(server.listen(0, '127.0.0.1')), 'listening');
  const [sender, endpoint] = [
    fixtures.sender(),
    endpointAt(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  ];
  const results = [await sender.send(endpoint, message()), await sender.send(endpoint, message())];
  sender.close();
  return { results, connections: sockets.length };
}

const OK = 'HTTP/1.1 200 OK\r\n';
const BODY = 'Content-Length: 2\r\n\r\nok';

test.each([
  ['an unasked 100 Continue', [`HTTP/1.1 100 Continue\r\n\r\n${OK}${BODY}`]],
  ['an unasked 100 Continue that comes first', ['HTTP/1.1 100 Continue\r\n\r\n', OK + BODY]],
  ['a 100 Continue that states a length', [`HTTP/1.1 100 Continue\r\nContent-Length: 50\r\n\r\n${OK}${BODY}`]],
  ['a 100 Continue that states chunks', [`HTTP/1.1 100 Continue\r\nTransfer-Encoding: chunked\r\n\r\n${OK}${BODY}`]],
  ['a stray CR in its first line', [`HTTP/1.1 200 OK\r\r\n${BODY}`]],
  ['two blanks before it', [`HTTP/1.1  200 OK\r\n${BODY}`]],
  ['the version 2', [`HTTP/2 200\r\n${BODY}`]],
  ['the protocol in lower case', [`http/1.1 200 OK\r\n${BODY}`]],
  ['a control character in a value', [`${OK}Set-Cookie: a=b\x01c\r\n${BODY}`]],
  ['blanks in a name', [`${OK}Made By: shop\r\n${BODY}`]],
  ['a line without a colon', [`${OK}PHP Notice\r\n${BODY}`]],
  ['a stray CR', [`${OK}Server: erp\r\r\n${BODY}`]],
  ['a line of 60,000 blanks', [`${OK}${' '.repeat(60_000)}\r\n${BODY}`]],
  ['two lengths that differ', [`${OK}Content-Length: 3\r\n${BODY}`]],
  ['a length that is no number', [`${OK}Content-Length: two\r\n\r\nok`]],
  ['a negative length of a chunk', [`${OK}Transfer-Encoding: chunked\r\n\r\n-4\r\nok`]],
  ['more than its stated length', [`${OK}${BODY} and more`]],
  ['a second answer behind it', [`${OK}${BODY}HTTP/1.1 500 Oops\r\n${BODY}`]],
])('a 200 with %s counts, and its connection is not used again', async (_, chunks) => {
  const { results, connections } = await answeredRaw(...chunks);
  expect(results.map(({ status_code }) => status_code)).toEqual([200, 200]);
  expect(connections).toBe(2);
});

test.each([
  ['line ends without CR', ['HTTP/1.1 200\nContent-Length: 2\n\nok']],
  ['early hints', [`HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n${OK}${BODY}`]],
  ['chunks and a trailer', [`${OK}Transfer-Encoding: chunked\r\n\r\n1\r\no\r`, '\n1;x\r\nk\r\n0\r\nA: b\r\n', '\r\n']],
  ['two codings', [`${OK}Transfer-Encoding: identity, chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n`]],
  ['UTF-8 in its head', [Buffer.from(`HTTP/1.1 200 成功\r\nServer: Straße\r\n${BODY}`).toString('latin1')]],
  ['its bytes one by one', [...(OK + BODY)]],
])('an answer with %s is read whole, and its connection is kept', async (_, chunks) => {
  const { results, connections } = await answeredRaw(...chunks);
  const whole = { status_code: 200, latency_ms: expect.any(Number), response: 'ok' };
  expect(results).toEqual([whole, whole]);
  expect(connections).toBe(1);
});

test('the same answer again reads the same, and a different one on that connection reads as itself', async () => {
  const answerOf = (status: number, body: string, header = '') =>
    `HTTP/1.1 ${status} OK\r\n${header}Content-Length: ${body.length}\r\n\r\n${body}`;
  const answers = [
    [answerOf(200, 'ok'), { status_code: 200, response: 'ok' }],
    [answerOf(200, 'no'), { status_code: 200, response: 'no' }],
    [answerOf(500, 'no'), { status_code: 500, response: 'no' }],
    [answerOf(202, ''), { status_code: 202 }],
    [answerOf(200, 'ok', 'Retry-After: 5\r\n'), { status_code: 200, response: 'ok', retry_after: '5' }],
    [answerOf(200, 'ok'), { status_code: 200, response: 'ok' }],
  ] as const;
  const turns = answers.flatMap((one) => [one, one, one]);
  let count = 0;
  const server = createServer((socket) => socket.on('data', () => socket.write(turns[count++]![0])));
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => undefined)));
  await once(fixtures.keep(server.listen(0, '127.0.0.1')), 'listening');
  const sender = fixtures.sender();
  const endpoint = endpointAt(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  for (const [, expected] of turns)
    expect(await sender.send(endpoint, message())).toEqual({ ...expected, latency_ms: expect.any(Number) });
  expect(sockets).toHaveLength(1);
  sender.close();
});

test('a body without a length ends with its connection', async () => {
  const { result } = await answered((_, { socket }) => void socket!.end('HTTP/1.0 200 OK\r\n\r\nthanks'));
  expect(result).toEqual({ status_code: 200, latency_ms: expect.any(Number), response: 'thanks' });
});

test('a status counts though its headers never end', async () => {
  const closing = await answered((_, { socket }) => void socket!.end(`${OK}Server: erp\r\n`));
  const hanging = await answered((_, { socket }) => void socket!.write(OK), { timeout_ms: 1000 });
  expect([closing.result, hanging.result]).toMatchObject([
    { status_code: 200, error: 'the other side closed the connection' },
    { status_code: 200, error: 'timeout: the answer did not end within 1000 ms' },
  ]);
});

test('a 200 that comes before its request has left is not its answer', async () => {
  const { send, sockets, receiver } = await answered(() => 200);
  // After a timer, the event loop reads before it writes the requests of its turn.
  await sleep(1);
  for (const socket of sockets) socket.write(`${OK}Connection: close\r\n${BODY}`);
  expect(await send()).toMatchObject({ status_code: null, error: 'the receiver answered before it was asked' });
  expect(await send()).toMatchObject({ status_code: 200 });
  expect(receiver.requests).toHaveLength(2);
});

test.each(['SSH-2.0-OpenSSH_9.2', 'HTTP/1.1 2000 OK'])('%s is named as no HTTP, and has no status', async (line) => {
  const { results } = await answeredRaw(`${line}\r\n${BODY}`);
  expect(results[0]).toMatchObject({ status_code: null, error: 'the answer is not HTTP' });
});

test('a value with a line break is not sent', async () => {
  const receiver = await fixtures.receiver();
  const result = await fixtures.sender().send(endpointAt(receiver.url), { ...message(), traceparent: 'a\r\nb: c' });
  expect(result).toMatchObject({ status_code: null, error: 'the header traceparent has a forbidden character' });
  expect(receiver.requests).toHaveLength(0);
});

test('a redirect is not followed', async () => {
  const { result, receiver } = await answered((_, response) => void response.writeHead(307, { location: '/b' }).end());
  expect(result.status_code).toBe(307);
  expect(receiver.requests).toHaveLength(1);
});

test('Retry-After is passed on, and not to the next send', async () => {
  let count = 0;
  const { result, send } = await answered(
    (_, response) => void response.writeHead(429, count++ ? {} : { 'RETRY-After': '30' }).end(),
  );
  expect(result).toMatchObject({ status_code: 429, retry_after: '30' });
  expect(await send()).not.toHaveProperty('retry_after');
});

test('a kept-alive connection is reused, and its loss is named', async () => {
  let count = 0;
  const { send, sockets } = await answered((_, response) => (++count === 3 ? void response.destroy() : 200));
  expect(await send()).toMatchObject({ status_code: 200 });
  expect(await send()).toMatchObject({ status_code: null, error: expect.stringContaining('other side closed') });
  expect(sockets.size).toBe(1);
  expect(await send()).toMatchObject({ status_code: 200 });
});

test.concurrent('an idle connection is closed before the server would close it', async () => {
  const { closed } = await answered((_, response) => void response.setHeader('keep-alive', 'timeout=3').end());
  await closed();
});

test('a refused connection and a failed look-up name their cause', async () => {
  const refused = await fixtures.sender().send(endpointAt(`http://127.0.0.1:${await freePort()}`), message());
  expect(refused).toMatchObject({ status_code: null, error: expect.stringContaining('ECONNREFUSED') });

  let asked = 0;
  const sender = fixtures.sender({
    resolve: (host) => (asked++ ? Promise.resolve(['127.0.0.1']) : Promise.reject(new Error(`EAI_AGAIN ${host}`))),
  });
  const endpoint = endpointAt(`http://erp.test:${(await fixtures.receiver()).port}`);
  expect(await sender.send(endpoint, message())).toMatchObject({ status_code: null, error: 'EAI_AGAIN erp.test' });
  expect(await sender.send(endpoint, message())).toMatchObject({ status_code: 200 });
});

test('an endpoint that hangs takes no connection from another on its origin', async () => {
  const receiver = await fixtures.receiver(({ url }) => (url === '/hangs' ? undefined : 200));
  const sender = fixtures.sender();
  const hanging = endpointAt(`${receiver.url}/hangs`, { timeout_ms: 30_000 });
  let ended = 0;
  const sends = Array.from({ length: 200 }, () => sender.send(hanging, message()).finally(() => ended++));
  await eventually(() => expect(receiver.requests).toHaveLength(200));
  expect(await sender.send(endpointAt(`${receiver.url}/well`), message())).toMatchObject({ status_code: 200 });
  expect(ended).toBe(0);
  sender.close();
  expect(new Set((await Promise.all(sends)).map(({ error }) => error))).toEqual(new Set(['Cartwire is stopping']));
});
