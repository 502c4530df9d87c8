import { once } from 'node:events';
import { connect, type AddressInfo } from 'node:net';
import { createServer } from 'node:tls';
import type { Fixtures } from '../sending/fixtures.js';
import { like, outcomesAt } from './brokers.js';
import { endpointFor, numbered, withPort, type World } from './world.js';

export function sqs(world: () => World, fixtures: Fixtures): void {
  const outcomes = outcomesAt(fixtures);

  describe('an SQS queue', () => {
    test('that is FIFO groups by entity, and drops a retry but not a replay', async () => {
      const box = await world().sqs.box('orders.fifo');
      const [sender, endpoint] = [fixtures.sender(), endpointFor(box.endpoint)];
      const odd = { ...numbered(2), key: 'shop/order/Nr. 7 für Jürgen' };
      for (const message of [numbered(1), numbered(1), numbered(6), { ...numbered(1), run: 1 }, odd])
        expect(await sender.send(endpoint, message)).toMatchObject({ status_code: 200, response: like(/^message /) });
      expect((await box.read()).map(({ id, key }) => `${id} ${key}`)).toEqual([
        'evt_1 shop/order/1',
        'evt_6 shop/order/1',
        'evt_1 shop/order/1',
        like(/^evt_2 [0-9a-f]{64}$/),
      ]);
    });

    test('refuses for good a missing queue, and a bad message without its neighbours', async () => {
      const box = await world().sqs.box('small', { MaximumMessageSize: '2000' });
      const missing = { ...box.endpoint, url: box.endpoint.url.replace('small', 'none') };
      expect(await outcomes(missing)).toEqual([like(/^404 SQS said: .*does not exist/)]);
      expect(await outcomes(box.endpoint, {}, [10, 5000, 10])).toEqual(['200', like(/^413 /), '200']);
      expect(await fixtures.sender().send(endpointFor(box.endpoint), numbered(1, 'a\vb'))).toMatchObject({
        status_code: 400,
        error: 'SQS cannot carry the character U+000B',
      });
      expect(await outcomes(box.endpoint, {}, [0, 10])).toEqual(['400 SQS cannot carry an empty body', '200']);
      expect(await box.read()).toHaveLength(3);
    });

    // moto gives none of these answers.
    test.each([
      [400, 'RequestThrottled', 429],
      [500, 'InternalFailure', 503],
      [403, 'InvalidClientTokenId', 401],
      [403, 'AccessDeniedException', 403],
    ])('that answers %i %s is logged with %i', async (status, code, logged) => {
      const { endpoint } = await world().sqs.box('answers');
      const server = await fixtures.receiver((_, response) => {
        response.writeHead(status, { 'content-type': 'application/x-amz-json-1.0' });
        response.end(JSON.stringify({ __type: `com.amazonaws.sqs#${code}`, message: 'Not key-of-the-endpoint' }));
      });
      const url = withPort(endpoint.url, server.port);
      expect(await outcomes({ ...endpoint, url })).toEqual([`${logged} SQS said: ${code}: Not ***`]);
      expect(server.requests).toHaveLength(1);
    });

    test("is reached by TLS with the endpoint's own key, whatever this machine is set to", async () => {
      const { endpoint } = await world().sqs.box('ambient');
      const elsewhere = await fixtures.receiver(() => 404);
      let seen = '';
      const front = createServer(world().warehouse, (socket) => {
        socket.on('data', (bytes) => (seen += bytes)).on('error', () => undefined);
        socket.pipe(connect(world().sqs.port, '127.0.0.1').on('error', () => undefined)).pipe(socket);
      });
      await once(fixtures.keep(front).listen(0, '127.0.0.1'), 'listening');
      const url = withPort(endpoint.url, (front.address() as AddressInfo).port).replace('sqs+http:', 'sqs:');
      const ambient = {
        AWS_ACCESS_KEY_ID: 'key-of-the-machine',
        AWS_SECRET_ACCESS_KEY: 'secret-of-the-machine',
        AWS_SESSION_TOKEN: 'token-of-the-machine',
        AWS_DEFAULTS_MODE: 'auto',
        AWS_USE_FIPS_ENDPOINT: 'true',
        AWS_ENDPOINT_URL: elsewhere.url,
        AWS_EC2_METADATA_SERVICE_ENDPOINT: elsewhere.url,
      };
      const before = process.env;
      process.env = { ...before, ...ambient };
      try {
        const tls = { ca: world().ca.cert };
        expect(await outcomes({ ...endpoint, url }, { tls })).toEqual(['200']);
        expect(await outcomes({ url }, { tls })).toEqual([like(/own AWS credentials are never used/)]);
      } finally {
        process.env = before;
      }
      expect(seen).toMatch(/Credential=key-of-the-endpoint\/\d+\/eu-central-1\/sqs/);
      expect(seen).not.toContain('of-the-machine');
      expect(elsewhere.requests).toEqual([]);
    });
  });
}
