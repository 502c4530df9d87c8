import { Webhook } from 'standardwebhooks';
import { eventually, freePort } from '../rig/index.js';
import { range } from '../rig/range.js';
import type { Fixtures } from '../sending/fixtures.js';
import { listen, relayTo } from './listener.js';
import { endpointFor, KINDS, numbered, withPort, type World } from './world.js';

export function everyKind(world: () => World, fixtures: Fixtures): void {
  describe.each(KINDS)('%s', (kind) => {
    test('has each message that it confirmed, signed, and many share a connection', async () => {
      const box = await world()[kind].box('many');
      const relay = fixtures.keep(await relayTo(box.endpoint.url));
      const endpoint = endpointFor({ ...box.endpoint, url: withPort(box.endpoint.url, relay.port) });
      const messages = [
        ...range(59).map((number) => numbered(number)),
        numbered(59, JSON.stringify('ü'.repeat(100_000))),
      ];
      const sender = fixtures.sender();
      const results = await Promise.all(messages.map((message) => sender.send(endpoint, message)));
      expect(results.map(({ status_code, error }) => error ?? status_code)).toEqual(messages.map(() => 200));
      // SQS takes ten in a request.
      expect(relay.accepted).toBeLessThanOrEqual(kind === 'sqs' ? 6 : 1);

      const arrived = await box.read();
      const texts = (all: { id: string; body: Buffer }[]) => all.map(({ id, body }) => `${id} ${body}`).sort();
      expect(texts(arrived)).toEqual(texts(messages));
      if (kind === 'sftp') return;
      for (const { body, headers } of arrived) {
        new Webhook(endpoint.secrets.secret).verify(body.toString(), headers);
        expect(headers).toMatchObject({ 'content-type': 'application/json', traceparent: messages[0]!.traceparent });
        expect(Object.keys(headers)).not.toContain('authorization');
      }
    });

    test('keeps what each of two endpoints has made of one event', async () => {
      const box = await world()[kind].box(kind === 'sqs' ? 'shared.fifo' : 'shared');
      const sender = fixtures.sender();
      const texts = ['one', 'two'];
      await Promise.all(texts.map((text) => sender.send(endpointFor(box.endpoint), numbered(1, text))));
      expect((await box.read()).map(({ body }) => body.toString()).sort()).toEqual(texts);
    });

    test('is retried while it is away, speaks another protocol or hangs up, and is then reached again', async () => {
      const box = await world()[kind].box('away');
      const sender = fixtures.sender();
      const sendTo = (port: number) =>
        sender.send(endpointFor({ ...box.endpoint, url: withPort(box.endpoint.url, port) }), numbered(1));
      expect(await sendTo(await freePort())).toMatchObject({
        status_code: null,
        error: expect.stringContaining('ECONNREFUSED'),
      });
      const babbler = fixtures.keep(await listen((socket) => socket.resume().end(Buffer.alloc(100, 0xff))));
      expect(await sendTo(babbler.port)).toMatchObject({
        status_code: null,
        error: expect.not.stringContaining('timeout'),
      });

      const relay = fixtures.keep(await relayTo(box.endpoint.url));
      const endpoint = endpointFor({ ...box.endpoint, url: withPort(box.endpoint.url, relay.port) });
      expect((await sender.send(endpoint, numbered(1))).status_code).toBe(200);
      relay.hangUp();
      expect([200, null]).toContain((await sender.send(endpoint, numbered(2))).status_code);
      expect((await sender.send(endpoint, numbered(3))).status_code).toBe(200);
    });

    test('is not dialled at an address that the guard refuses', async () => {
      const { endpoint } = await world()[kind].box('guarded');
      const inner = fixtures.keep(await listen());
      const url = withPort(endpoint.url, inner.port).replace('127.0.0.1', 'inner.test');
      const result = await fixtures
        .sender({ allowedNetworks: [] })
        .send(endpointFor({ ...endpoint, url }), numbered(1));
      expect(result.error).toMatch(/^inner.test: 127.0.0.1 is not a public address/);
      expect(inner.accepted).toBe(0);
    });
  });

  test('destinations that hang delay no other, time out, and give their sockets back', async () => {
    const silent = fixtures.keep(await listen());
    const sender = fixtures.sender();
    const boxes = await Promise.all(KINDS.map((kind) => world()[kind].box('beside')));
    const hanging = (timeout_ms: number) =>
      boxes.map(({ endpoint }) =>
        sender.send(
          endpointFor({ ...endpoint, url: withPort(endpoint.url, silent.port) }, { timeout_ms }),
          numbered(1),
        ),
      );

    for (const result of await Promise.all(hanging(300)))
      expect(result).toMatchObject({ status_code: null, error: 'timeout: no confirmation within 300 ms' });
    await eventually(() => expect(silent.open.size).toBe(0));

    const waiting = hanging(30_000);
    await eventually(() => expect(silent.open.size).toBe(KINDS.length));
    for (const { endpoint } of boxes)
      expect((await sender.send(endpointFor(endpoint), numbered(1))).status_code).toBe(200);
    expect(silent.open.size).toBe(KINDS.length);
    sender.close();
    for (const result of await Promise.all(waiting)) expect(result.local_fault).toBe(true);
  });

  test('their sockets count against the cap, and idle ones make room', async () => {
    const { endpoint } = await world().rabbitmq.box('capped');
    const relay = fixtures.keep(await relayTo(endpoint.url));
    const sender = fixtures.sender({ maxSockets: 8 });
    const endpoints = range(9).map(() => endpointFor({ ...endpoint, url: withPort(endpoint.url, relay.port) }));
    const results = await Promise.all(endpoints.map((one) => sender.send(one, numbered(1))));
    expect(relay.accepted).toBe(7);
    const refused = endpoints.filter((_, index) => results[index]!.local_fault);
    expect(refused).toHaveLength(2);
    await eventually(() => expect(sender.hasRoom(refused[0]!)).toBe(true));
    expect((await sender.send(refused[0]!, numbered(2))).status_code).toBe(200);
  });
}
