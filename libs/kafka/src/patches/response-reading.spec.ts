import { once } from 'node:events';
import { createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createServer as createTlsServer } from 'node:tls';
import { socketFactory } from './index.js';

const responseOf = (length) => {
  const response = Buffer.alloc(4 + length, `${length},`);
  response.writeUInt32BE(length);
  return response;
};

/** A shared key spares the test a certificate. */
const psk = Buffer.alloc(32, 1);
const TLS = { ciphers: 'PSK', maxVersion: 'TLSv1.2' };
const PLAIN = { name: 'TCP', listen: (serve) => createServer({ noDelay: true }, serve) };
const SECURE = {
  name: 'TLS',
  listen: (serve) => createTlsServer({ ...TLS, noDelay: true, pskCallback: () => psk }, serve),
  ssl: { ...TLS, pskCallback: () => ({ psk, identity: 'test' }), checkServerIdentity: () => undefined },
};

async function receive({ listen, ssl }, bytes, pieceLength) {
  const server = listen(async (peer) => {
    peer.on('error', () => undefined);
    for (let at = 0; at < bytes.length; at += pieceLength) {
      peer.write(bytes.subarray(at, at + pieceLength));
      await nextTurn();
    }
    peer.end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const socket = socketFactory({ host: '127.0.0.1', port: server.address().port, ssl, onConnect: () => undefined });
  const responses = [];
  socket.on('data', (response) => responses.push(response));
  await once(socket, 'close').finally(() => server.close());
  return responses;
}

describe.each([PLAIN, SECURE])('over $name', (transport) => {
  const asText = (responses) => responses.map((response) => response.toString('latin1'));

  test.each([
    [[5, 0, 1, 300], 1],
    [[5, 0, 1, 300], 3],
    [[5, 0, 1, 300], 1000],
    [[200_000, 7, 0, 70_000], 50_001],
  ])('responses of %j bytes come whole, in pieces of %i', async (lengths, pieceLength) => {
    const sent = lengths.map(responseOf);
    expect(asText(await receive(transport, Buffer.concat(sent), pieceLength))).toEqual(asText(sent));
  });

  test('a response that is cut off is not passed on', async () => {
    const bytes = Buffer.concat([responseOf(5), responseOf(300).subarray(0, 100)]);
    expect(asText(await receive(transport, bytes, 1000))).toEqual(asText([responseOf(5)]));
  });

  test('a server that is not Kafka gets no buffer of the size that its text reads as', async () => {
    const answer = Buffer.from('HTTP/1.1 400 Bad Request\r\n\r\n');
    await expect(receive(transport, answer, 100)).rejects.toThrow('protocol of Kafka');
  });
});
