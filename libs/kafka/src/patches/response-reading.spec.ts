import { once } from 'node:events';
import { createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { socketFactory } from './index.js';

const responseOf = (length) => {
  const response = Buffer.alloc(4 + length, `${length},`);
  response.writeUInt32BE(length);
  return response;
};

async function receive(bytes, pieceLength) {
  const server = createServer({ noDelay: true }, async (peer) => {
    peer.on('error', () => undefined);
    for (let at = 0; at < bytes.length; at += pieceLength) {
      peer.write(bytes.subarray(at, at + pieceLength));
      await nextTurn();
    }
    peer.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const socket = socketFactory({ host: '127.0.0.1', port: server.address().port, onConnect: () => undefined });
  const responses = [];
  socket.on('data', (response) => responses.push(response));
  await once(socket, 'close').finally(() => server.close());
  return responses;
}

test.each([
  [[5, 0, 1, 300], 1],
  [[5, 0, 1, 300], 3],
  [[200_000, 7, 0, 70_000], 50_001],
])('responses of %j bytes come whole, in pieces of %i', async (lengths, pieceLength) => {
  const sent = lengths.map(responseOf);
  const asText = (responses) => responses.map((response) => response.toString('latin1'));
  expect(asText(await receive(Buffer.concat(sent), pieceLength))).toEqual(asText(sent));
});

test('a server that is not Kafka gets no buffer of the size that its text reads as', async () => {
  await expect(receive(Buffer.from('HTTP/1.1 400 Bad Request\r\n\r\n'), 100)).rejects.toThrow('protocol of Kafka');
});
