import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { joinRequest, releasingRequests } from './request-buffers.js';

const digestOf = (parts) => parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');

/** Gives what a peer got, which reads nothing until `send` has returned. */
async function received(send) {
  const server = createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const socket = releasingRequests(connect(server.address().port, '127.0.0.1'));
  const [[peer]] = await Promise.all([once(server, 'connection'), once(socket, 'connect')]);
  await send(socket);
  socket.end();
  return peer.toArray().finally(() => server.close());
}

test('requests that wait for a slow broker keep their bytes, while later ones are made', async () => {
  const requests = Array.from({ length: 60 }, (_, n) => Buffer.alloc(n % 7 === 0 ? 50 : 500_000 - n, n));
  const got = await received(async (socket) => {
    for (const request of requests) {
      socket.write(joinRequest(request), 'binary');
      await nextTurn();
    }
    expect(socket.writableLength).toBeGreaterThan(1_000_000);
  });
  expect(digestOf(got)).toBe(digestOf(requests));
});

test("a request's buffer is used again once it is sent, and not before", async () => {
  const bytes = Buffer.alloc(20_000);
  await received(async (socket) => {
    const [first, unsent] = [joinRequest(bytes), joinRequest(bytes)];
    expect(unsent.buffer === first.buffer).toBe(false);
    socket.write(first, 'binary');
    await nextTurn();
    const later = [1, 2, 3].map(() => joinRequest(bytes).buffer);
    expect([later.includes(first.buffer), later.includes(unsent.buffer)]).toEqual([true, false]);
  });
});
