import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { deferred, within } from './waiting.js';

const pauseProcess = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

test('work that does not end is given up', async () => {
  await expect(within(1, deferred().promise)).rejects.toThrow('no answer within 1 ms');
});

test('an answer that came while the process was paused counts, though the time is over', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = connect(server.address().port, '127.0.0.1');
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  // From here the event loop goes on to its timers, and only then to the sockets.
  await new Promise(setImmediate);
  const answer = within(10, once(client, 'data'));
  peer.end('in time');
  pauseProcess(50);
  try {
    expect(String(await answer)).toBe('in time');
  } finally {
    for (const socket of [peer, client]) socket.destroy();
    server.close();
  }
});
