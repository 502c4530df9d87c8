// kafkajs makes a new buffer for each request, and those are most of the memory that ingest and fanout allocate.
// Here a large request's buffer is used again once its socket has sent it.
import type { Socket } from 'node:net';
import { joined, type Bytes } from '#contracts';
import { SpareBuffers } from '#runtime';

const LARGE_BYTES = 16 << 10;

const buffers = new SpareBuffers();
/** For each large request, the buffer that it lies in. */
const lent = new WeakMap<Buffer, Buffer>();

/** The bytes in one piece. It keeps its content until a socket of {@link releasingRequests} has sent it. */
export function joinRequest(bytes: Bytes): Buffer {
  if (bytes.length < LARGE_BYTES) return joined(bytes);
  const buffer = buffers.take(bytes.length);
  const request = buffer.subarray(0, bytes.length);
  bytes.copy(request, 0);
  lent.set(request, buffer);
  return request;
}

export function releasingRequests(socket: Socket): Socket {
  const write = socket.write.bind(socket);
  socket.write = (request: Buffer) => {
    const buffer = lent.get(request);
    lent.delete(request);
    return write(request, buffer && ((error) => error ?? buffers.release(buffer)));
  };
  return socket;
}
