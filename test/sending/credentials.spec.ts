import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TLSSocket } from 'node:tls';
import type { EndpointOptions, EndpointSecrets, EndpointTls } from '#contracts';
import { checkEndpoint, Egress, generateSecret } from '#webhook';
import { freePort } from '../rig/index.js';
import { endpointAt, Fixtures, LOOPBACK, message, selfSigned } from './fixtures.js';

const fixtures = new Fixtures();
afterAll(() => fixtures.close());

function save(secrets: Partial<EndpointSecrets>, options: Partial<EndpointOptions> = {}) {
  const endpoint = endpointAt('http://127.0.0.1:9/', options, secrets);
  return checkEndpoint(new Egress({ allowedNetworks: LOOPBACK }), endpoint, endpoint.secrets, 'cartwire');
}

test.each<[Partial<EndpointSecrets>, Partial<EndpointOptions>, string]>([
  [{ headers: { 'Webhook-ID': 'fixed' } }, {}, 'is set by Cartwire'],
  [{ headers: { 'CONTENT-LENGTH': '1' } }, {}, 'is set by Cartwire'],
  [{ headers: { 'X-A': 'one\r\nX-B: two' } }, {}, 'printable ASCII'],
  [{ headers: { 'X-Shop': '店' } }, {}, 'printable ASCII'],
  [{ headers: { 'X A': '1' } }, {}, 'is not a header name'],
  [{ headers: { 'X-A': '1', 'x-a': '2' } }, {}, 'is given twice'],
  [{ headers: { 'X-A': 'a'.repeat(20_000) } }, {}, 'at most'],
  [{ headers: { 'x-webhook-SIGNATURE': '1' } }, { signature_scheme: 'split' }, 'header of the signature'],
  [{ headers: { AUTHORIZATION: 'a' }, auth: { type: 'bearer', token: 'b' } }, {}, 'is set by "auth"'],
  [{}, { signature_headers: { signature: 'Host' } }, 'is set by Cartwire'],
  [{ auth: { type: 'bearer', token: 'a\nb' } }, {}, 'printable ASCII'],
  [{ secret: 'whsec_not base64!' }, {}, 'must be base64'],
  [{ secret: 'whsk_AAAA' }, {}, '32 bytes'],
  [{ secret: generateSecret('ed25519') }, { signature_scheme: 'body' }, 'needs the "standard" scheme'],
  [{ tls: { ca: 'not a certificate' } }, {}, 'must be PEM'],
  [{ tls: { key: 'alone' } }, {}, 'together'],
  [{}, { filter: 'data.total >' }, 'CEL'],
  [{}, { withheld_fields: ['customer.email'] }, 'must be a path'],
])('case %#: saving is refused, with its cause', async (secrets, options, cause) => {
  await expect(save(secrets, options)).rejects.toThrow(cause);
});

test("custom headers, a bearer token and a URL's user reach the receiver", async () => {
  const receiver = await fixtures.receiver();
  const sender = fixtures.sender();
  const secrets = { headers: { 'X-Shop': ' north ' }, auth: { type: 'bearer', token: 't0ken' } } as const;
  await save(secrets);
  await sender.send(endpointAt(receiver.url, {}, secrets), message());
  await sender.send(endpointAt(`http://shop:p%40ss@127.0.0.1:${receiver.port}/hook?a=1`), message());
  expect(receiver.requests).toMatchObject([
    { headers: { 'x-shop': 'north', authorization: 'Bearer t0ken' } },
    { url: '/hook?a=1', headers: { authorization: `Basic ${btoa('shop:p@ss')}` } },
  ]);
});

test('no secret is in a result, even where the receiver echoes the request', async () => {
  const echo = await fixtures.receiver(
    ({ url, headers }, response) => void response.writeHead(500).end(JSON.stringify({ url, headers })),
  );
  const secrets = { secret: 'MARKER-secret', headers: { 'X-Key': 'MARKER-header' } };
  const texts = [];
  for (const place of [`http://@:${echo.port}`, `https://@:${echo.port}`, `http://@:${await freePort()}`]) {
    const endpoint = endpointAt(`${place.replace('@', 'u:MARKER-pass@127.0.0.1')}/?key=MARKER-query`, {}, secrets);
    texts.push(JSON.stringify([endpoint.url, await fixtures.sender().send(endpoint, message())]));
  }
  expect(texts[0]).toContain('Basic ***');
  expect(texts.join()).not.toContain('MARKER');
});

describe('OAuth2 client credentials', () => {
  async function setUp(grant: (count: number) => [number, object], client_auth: 'basic' | 'body' = 'basic') {
    const tokens = await fixtures.receiver((_, response) => {
      const [status, body] = grant(tokens.requests.length);
      response.writeHead(status).end(JSON.stringify(body));
    });
    const refused = new Set<unknown>();
    const receiver = await fixtures.receiver(({ headers }) => (refused.has(headers.authorization) ? 401 : 200));
    const credentials = { token_url: `${tokens.url}/token`, client_id: 'erp', client_secret: 's:1', scope: 'hooks' };
    const endpoint = endpointAt(receiver.url, {}, { auth: { type: 'oauth2', ...credentials, client_auth } });
    const sender = fixtures.sender();
    return { tokens, receiver, refused, send: () => sender.send(endpoint, message()) };
  }

  test('concurrent sends share one token, and a revoked one is replaced once', async () => {
    const { tokens, receiver, refused, send } = await setUp((count) => [200, { access_token: `token-${count}` }]);
    await Promise.all(Array.from({ length: 10 }, send));
    expect(tokens.requests.map(({ headers, body }) => [headers.authorization, body.toString()])).toEqual([
      [`Basic ${btoa('erp:s%3A1')}`, 'grant_type=client_credentials&scope=hooks'],
    ]);
    refused.add('Bearer token-1');
    const results = await Promise.all(Array.from({ length: 10 }, send));
    expect(results.map(({ status_code }) => status_code)).toEqual(Array(10).fill(200));
    expect(receiver.requests.at(-1)!.headers.authorization).toBe('Bearer token-2');
    refused.add('Bearer token-2').add('Bearer token-3');
    expect(await send()).toMatchObject({ status_code: 401 });
    expect(tokens.requests).toHaveLength(3);
  });

  test('an expired token is not used again', async () => {
    const { tokens, send } = await setUp(() => [200, { access_token: 'short', expires_in: '0.005' }], 'body');
    await send();
    await sleep(20);
    await send();
    expect(tokens.requests).toHaveLength(2);
    expect(tokens.requests[0]!.body.toString()).toContain('client_id=erp&client_secret=s%3A1');
  });

  test("a token server's refusal is a failure that can be retried, without its text", async () => {
    const { receiver, send } = await setUp(() => [401, { error: 'invalid_client', error_description: 'not s:1' }]);
    const error = 'OAuth2 token request: answered 401 invalid_client';
    expect(await send()).toMatchObject({ status_code: null, error });
    expect(receiver.requests).toEqual([]);
  });
});

test("a private CA and a client certificate are one endpoint's, and never lent to another", async () => {
  const [server, client] = await Promise.all([selfSigned('erp.test'), selfSigned('cartwire.test')]);
  const receiver = createServer(
    { cert: server.certificate, key: server.key, ca: client.certificate, requestCert: true },
    (request, response) => response.end((request.socket as TLSSocket).getPeerCertificate().subject.CN),
  );
  await once(fixtures.keep(receiver).listen(0, '127.0.0.1'), 'listening');
  const sender = fixtures.sender();
  const send = (tls: EndpointTls | null, host = 'erp.test') =>
    sender.send(endpointAt(`https://${host}:${(receiver.address() as AddressInfo).port}`, {}, { tls }), message());

  const mutual = { ca: server.certificate, ...client };
  await save({ tls: mutual });
  await expect(save({ tls: { ...client, key: server.key } })).rejects.toThrow('key values mismatch');
  expect(await send(mutual)).toMatchObject({ status_code: 200, response: 'cartwire.test' });
  expect(await send({ ca: server.certificate })).toMatchObject({ status_code: null });
  expect((await send(null)).error).toMatch(/self.signed certificate/);
  expect((await send(mutual, 'other.test')).error).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
  expect((await send(mutual, '127.0.0.1')).error).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
});
