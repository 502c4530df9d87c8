import type { Socket } from 'node:net';

const BLANK_LINE = Buffer.from('\r\n\r\n');

/**
 * Cuts a socket's bytes into HTTP messages that have a Content-Length. The load and the receivers share the machine
 * with what they measure, and `node:http` would take a third of it.
 */
export function onMessages(socket: Socket, handle: (head: string, body: Buffer) => void): void {
  let chunks: Buffer[] = [];
  let missing = 0;
  socket.setNoDelay().on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    const bytes = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    let start = 0;
    for (;;) {
      const headEnd = bytes.indexOf(BLANK_LINE, start);
      if (headEnd < 0) break;
      const head = bytes.toString('latin1', start, headEnd);
      const end = headEnd + BLANK_LINE.length + Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0);
      missing = end - bytes.length;
      if (missing > 0) break;
      handle(head, bytes.subarray(headEnd + BLANK_LINE.length, end));
      start = end;
    }
    chunks = start < bytes.length ? [bytes.subarray(start)] : [];
  });
}
