import { connect, type Socket } from 'node:net';
import { gunzipSync } from 'node:zlib';
import kafkajs from 'kafkajs';
import type { EndpointSecrets } from '#contracts';
import { parseEndpointUrl } from '#webhook';
import type { Box } from '../rig/destinations/index.js';
import { kcat } from '../rig/index.js';
import type { Fixtures } from '../sending/fixtures.js';
import { listen } from './listener.js';
import { endpointFor, KAFKA_LOGIN, numbered, ODD_NAME, RABBIT_MESSAGE_BYTES, withPort, type World } from './world.js';

/** Sends messages of these sizes at once, and gives each one's status and error in one line. */
export const outcomesAt =
  (fixtures: Fixtures) =>
  (fields: Box['endpoint'], secrets: Partial<EndpointSecrets> = {}, sizes = [10]): Promise<string[]> => {
    const [sender, endpoint] = [fixtures.sender(), endpointFor(fields, {}, secrets)];
    return Promise.all(
      sizes.map(async (size, number) => {
        const { status_code, error = '' } = await sender.send(endpoint, numbered(number, 'x'.repeat(size)));
        return `${status_code} ${error}`.trim();
      }),
    );
  };

export const like = expect.stringMatching;

export function brokers(world: () => World, fixtures: Fixtures): void {
  const outcomes = outcomesAt(fixtures);

  describe('a Kafka topic', () => {
    test("gets an entity's records on the partition that Java would choose, and the log their offsets", async () => {
      const { endpoint } = await world().kafka.box('keyed');
      const [sender, keyed] = [fixtures.sender(), endpointFor(endpoint)];
      const results = await Promise.all([0, 1, 2, 3, 4, 5, 6].map((number) => sender.send(keyed, numbered(number))));
      const partitionOf = kafkajs.Partitioners.DefaultPartitioner();
      const records = await kcat.consume([new URL(endpoint.url).host], 'keyed');
      expect(records).toHaveLength(7);
      for (const { key, value, partition, offset } of records) {
        const { number } = JSON.parse(value!);
        expect(key).toBe(numbered(number).key);
        expect(partition).toBe(partitionOf({ topic: '', partitionMetadata: [{}, {}, {}], message: { key } } as never));
        expect(results[number]!.response).toBe(`partition ${partition}, offset ${offset}`);
      }
    });

    test('gets many records in one request on one connection, which waits for all replicas', async () => {
      const { misleading, advertised } = world().ports;
      await world().kafka.box('tapped');
      let sent = '';
      const pass = (socket: Socket) => {
        socket.on('data', (bytes) => (sent += bytes.toString('latin1')));
        socket.pipe(connect(misleading, '127.0.0.1').on('error', () => undefined)).pipe(socket);
      };
      const tap = fixtures.keep(await listen(pass, '127.0.0.2', advertised));
      const sizes = Array(50).fill(10);
      expect(await outcomes({ url: `kafka://127.0.0.2:${advertised}/tapped` }, {}, sizes)).toEqual(
        sizes.map(() => '200'),
      );
      expect(tap.accepted).toBe(1);
      // A produce request has the client's id, no transaction (-1), and then acks, where -1 means all.
      expect(sent.split('cartwire\xff\xff\xff\xff')).toHaveLength(2);
    });

    test('refuses for good a missing topic, and a large record without its neighbours', async () => {
      const box = await world().kafka.box('small', { 'max.message.bytes': '2000' });
      expect(await outcomes({ url: `${box.endpoint.url}er` })).toEqual([like(/^404 .*smaller: it does not exist/)]);
      const sizes = [10, 10, 10, 10, 10, 5000, 10];
      expect(await outcomes(box.endpoint, {}, sizes)).toEqual(sizes.map((size) => (size > 10 ? like(/^413 /) : '200')));
      expect(await box.read()).toHaveLength(6);
    });

    test('is reached by TLS and SASL, and through a further broker while the first hangs', async () => {
      const { endpoint } = await world().kafka.box('secured');
      const url = withPort(endpoint.url, world().ports.secured).replace('kafka:', 'kafkas:');
      const tls = { ca: world().ca.cert };
      for (const query of ['', '?mechanism=SCRAM-SHA-512']) {
        expect(await outcomes({ url: url + query, auth: KAFKA_LOGIN }, { tls })).toEqual(['200']);
        const auth = { ...KAFKA_LOGIN, password: 'another' };
        expect(await outcomes({ url: url + query, auth }, { tls })).toEqual([like(/^401 .*SASL/)]);
      }
      expect(await outcomes({ url }, { tls })).toEqual([like(/^null .*may want a user and password/)]);
      expect(await outcomes({ url, auth: KAFKA_LOGIN })).toEqual([like(/^null .*certificate/)]);
      const silent = fixtures.keep(await listen());
      const several = `${withPort(endpoint.url, silent.port)}?broker=${new URL(endpoint.url).host}`;
      expect(await outcomes({ url: several })).toEqual(['200']);
    });

    test("is not followed to an advertised address that the guard refuses, nor written if it is Cartwire's own", async () => {
      const box = await world().kafka.box('cartwire.inbox');
      const advertised = fixtures.keep(await listen(undefined, '127.0.0.2', world().ports.advertised));
      const misled = endpointFor({ url: withPort(box.endpoint.url, world().ports.misleading) });
      const sender = fixtures.sender({ allowedNetworks: ['127.0.0.1'], topicPrefix: 'another' });
      expect((await sender.send(misled, numbered(1))).error).toMatch(/^127.0.0.2 is not a public address/);
      expect(advertised.accepted).toBe(0);
      expect(await outcomes(box.endpoint)).toEqual([like(/Cartwire's and Kafka's own/)]);
      expect(await box.read()).toEqual([]);
    });
  });

  describe('RabbitMQ', () => {
    test('gets persistent messages, routed by their type, and one that no queue takes is refused', async () => {
      const { rabbitmq } = world();
      const { endpoint } = await rabbitmq.box('bound');
      await rabbitmq.withChannel(async (channel) => {
        await channel.assertExchange('shop', 'topic');
        await channel.bindQueue('bound', 'shop', 'order.*');
      });
      const toExchange = endpointFor(
        { ...endpoint, url: endpoint.url.replace('queue=bound', 'exchange=shop') },
        { compression: 'gzip' },
      );
      const sender = fixtures.sender();
      const types = ['product.updated', 'order.placed', 'product.updated'];
      const results = await Promise.all(
        types.map((type, at) => sender.send(toExchange, { ...numbered(at % 2), type })),
      );
      expect(results.map(({ status_code }) => status_code)).toEqual([404, 200, 404]);
      expect(results[0]!.error).toBe('no queue is bound to the exchange "shop" for the routing key "product.updated"');
      const got = await rabbitmq.withChannel((channel) => channel.get('bound'));
      expect(got).toMatchObject({ properties: { deliveryMode: 2, type: 'order.placed', contentEncoding: 'gzip' } });
      expect(got && gunzipSync(got.content)).toEqual(numbered(1).body);
    });

    test('has its lasting refusals told from its passing ones', async () => {
      const { endpoint } = await world().rabbitmq.box('full', { maxLength: 1, overflow: 'reject-publish' });
      const at = (from: string, to: string) => outcomes({ ...endpoint, url: endpoint.url.replace(from, to) });
      expect(await at('full', 'none')).toEqual(['404 RabbitMQ has no queue "none"']);
      expect(await at('queue=full', 'exchange=none')).toEqual([like(/^404 .*no exchange 'none'/)]);
      expect(await at('?', '/none?')).toEqual([like(/^403 .*vhost none not found/)]);
      expect(await at('?', '/crowded?')).toEqual([like(/^429 .*connection limit/)]);
      const auth = { type: 'basic', username: 'warehouse', password: 'another' } as const;
      expect(await outcomes({ ...endpoint, auth })).toEqual([like(/^401 .*ACCESS_REFUSED/)]);
      expect(await outcomes(endpoint, {}, [RABBIT_MESSAGE_BYTES + 1, 10])).toEqual([like(/^413 /), like(/^503 /)]);
      expect(await outcomes(endpoint, {}, [10, 10])).toEqual(['200', like(/^503 .*queue is full/)]);
    });

    test('refuses for good a forbidden routing key, but not the messages behind it', async () => {
      const { rabbitmq } = world();
      const { endpoint } = await rabbitmq.box('permitted');
      await rabbitmq.withChannel(async (channel) => {
        await channel.assertExchange('orders-only', 'topic');
        await channel.bindQueue('permitted', 'orders-only', '#');
      });
      const url = endpoint.url.replace('queue=permitted', 'exchange=orders-only');
      const [sender, writer] = [fixtures.sender(), endpointFor({ ...endpoint, url })];
      const results = await Promise.all(
        ['product.updated', 'order.placed'].map((type, at) => sender.send(writer, { ...numbered(at), type })),
      );
      expect(results.map(({ status_code }) => status_code)).toEqual([403, 503]);
      expect((await sender.send(writer, numbered(1))).status_code).toBe(200);
    });

    test('is reached by a URL whose password, virtual host and queue are percent-encoded', async () => {
      const box = await world().rabbitmq.box(ODD_NAME);
      const { username, password } = box.endpoint.auth as { username: string; password: string };
      const url = box.endpoint.url.replace('//', `//${username}:${encodeURIComponent(password)}@`);
      const at = (path: string) =>
        outcomes({ url: url.replace('?', `${path}?`) }, { auth: parseEndpointUrl(url).auth });
      expect(await at('/%2f')).toEqual(['200']);
      expect(await at(`/${encodeURIComponent(ODD_NAME)}`)).toEqual([`404 RabbitMQ has no queue "${ODD_NAME}"`]);
    });

    test('is reached by TLS, with a password or a client certificate', async () => {
      const { rabbitmq, ca, warehouse, ports } = world();
      const { endpoint } = await rabbitmq.box('secured');
      const url = withPort(endpoint.url, ports.amqps).replace('amqp:', 'amqps:').replace('?', '/%2F?');
      expect(await outcomes({ ...endpoint, url }, { tls: { ca: ca.cert } })).toEqual(['200']);
      const tls = { ca: ca.cert, certificate: warehouse.cert, key: warehouse.key };
      expect(await outcomes({ url }, { tls })).toEqual(['200']);
    });
  });
}
