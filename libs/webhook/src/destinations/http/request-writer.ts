import type { Socket } from 'node:net';
import type { Post } from './connection.js';

const NO_HEADER_VALUE = /[^\t -~\x80-\xff]/;

/** Throws at a header that cannot be sent. */
export function headOf(host: string, { method = 'POST', path, headers, body }: Post): string {
  let head = `${method} ${path} HTTP/1.1\r\nhost: ${host}\r\nconnection: keep-alive\r\n`;
  for (let at = 0; at < headers.length; at += 2) {
    // A line break would start a request of its own, on a connection that other endpoints share.
    if (NO_HEADER_VALUE.test(headers[at + 1]!)) throw new Error(`the header ${headers[at]} has a forbidden character`);
    head += `${headers[at]}: ${headers[at + 1]}\r\n`;
  }
  return `${head}content-length: ${body.length}\r\n\r\n`;
}

export interface Request {
  socket: Socket;
  head: string;
  body: Buffer;
  isWritten: boolean;
}

let queued: Request[] = [];

export function writeNow(request: Request): void {
  const { socket, head, body } = request;
  socket.cork();
  socket.write(head, 'latin1');
  socket.write(body);
  socket.uncork();
  request.isWritten = true;
}

/**
 * The requests of one turn of the event loop leave together at its end. A system call between each two would push
 * the code that prepares them out of the processor's caches.
 */
export function writeSoon(request: Request): void {
  if (queued.push(request) === 1) setImmediate(writeQueued);
}

function writeQueued(): void {
  const requests = queued;
  queued = [];
  for (const request of requests) writeNow(request);
}
