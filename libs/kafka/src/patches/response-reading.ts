// kafkajs collects a response in chunks and then joins them, so each fetched byte is allocated twice. At megabytes a
// second that makes V8 collect its whole heap every second. These sockets read a response straight into its own buffer.
import { connect, isIP, type OnReadOpts, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { ISocketFactory } from 'kafkajs';
import { internal } from './modules.js';
import { releasingRequests } from './request-buffers.js';

/** A response begins with the length of its rest, in this many bytes. */
const LENGTH_BYTES = 4;
/** A broker's own limit on a request is 100 MiB. Text from a server that is not Kafka reads as a length far past this. */
const LONGEST_RESPONSE = 256 << 20;
const KEEP_ALIVE_MS = 60_000;

/** Has a socket give one whole response with each `data` event. */
function wholeResponses(socketOf: () => Socket): OnReadOpts {
  const length = Buffer.alloc(LENGTH_BYTES);
  let target = length;
  let filled = 0;
  const callback = (bytes: number): boolean => {
    filled += bytes;
    if (target === length && filled === LENGTH_BYTES) {
      const rest = length.readUInt32BE();
      if (rest > LONGEST_RESPONSE) {
        // TLS hands over the rest of its record regardless, and would try for ever with a buffer that has no room.
        filled = 0;
        socketOf().destroy(new Error('the answer is not in the protocol of Kafka'));
        return false;
      }
      target = Buffer.allocUnsafe(LENGTH_BYTES + rest);
      length.copy(target);
    }
    if (filled < target.length) return true;
    const response = target;
    [target, filled] = [length, 0];
    socketOf().emit('data', response);
    return true;
  };
  return { buffer: () => target.subarray(filled), callback };
}

export const socketFactory: ISocketFactory = ({ host, port, ssl, onConnect }) => {
  const options = { host, port, onread: wholeResponses(() => socket) };
  const socket: Socket = ssl
    ? connectTls({ ...options, servername: isIP(host) ? undefined : host, ...ssl }, onConnect)
    : connect(options, onConnect);
  return releasingRequests(socket).setKeepAlive(true, KEEP_ALIVE_MS);
};

interface Reading {
  chunks: Buffer[];
  bytesBuffered: number;
  processData(this: Reading, chunk: Buffer): void;
}

// kafkajs keeps the empty rest of the last response as a chunk, and would copy the next one to join the two.
const connection = internal<{ prototype: Reading }>('network/connection').prototype;
const processData = Reflect.get(connection, 'processData');
connection.processData = function (chunk) {
  processData.call(this, chunk);
  if (this.bytesBuffered === 0) this.chunks = [];
};
