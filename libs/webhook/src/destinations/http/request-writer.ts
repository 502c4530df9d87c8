import type { Socket } from 'node:net';
import type { HttpMethod } from '#contracts';
import type { Post } from './connection.js';
import { atEndOfTurn } from './end-of-turn.js';

const NO_HEADER_VALUE = /[^\t -~\x80-\xff]/;
/** Up to this size a request is copied into one piece of Node's pool, which is cheaper to write than two. */
const JOINED_BYTES = 4000;

/** Takes names and values in turn. Throws at a header that cannot be sent. */
function linesOf(headers: readonly string[]): string {
  let lines = '';
  for (let at = 0; at < headers.length; at += 2) {
    // A line break would start a request of its own, on a connection that other endpoints share.
    if (NO_HEADER_VALUE.test(headers[at + 1]!)) throw new Error(`the header ${headers[at]} has a forbidden character`);
    lines += `${headers[at]}: ${headers[at + 1]}\r\n`;
  }
  return lines;
}

/** The lines that all requests to a URL begin with. `join` gives one flat string, which is quick to copy. */
export const openingOf = (method: HttpMethod, { host, pathname, search }: URL, headers: readonly string[]): string =>
  [`${method} ${pathname}${search} HTTP/1.1`, linesOf(['host', host, 'connection', 'keep-alive', ...headers])].join(
    '\r\n',
  );

export const headOf = ({ opening, headers, body }: Post): string =>
  `${opening}${linesOf(headers)}content-length: ${body.length}\r\n\r\n`;

export interface Request {
  socket: Socket;
  head: string;
  body: Buffer;
  isWritten: boolean;
}

export function writeNow(request: Request): void {
  const { socket, head, body } = request;
  if (head.length + body.length <= JOINED_BYTES) {
    const whole = Buffer.allocUnsafe(head.length + body.length);
    whole.set(body, whole.write(head, 'latin1'));
    socket.write(whole);
  } else {
    socket.cork();
    socket.write(head, 'latin1');
    socket.write(body);
    socket.uncork();
  }
  request.isWritten = true;
}

/** The requests of one turn of the event loop leave together. */
export const writeSoon = atEndOfTurn(writeNow);
