import type { IncomingMessage, RequestListener } from 'node:http';
import { promisify } from 'node:util';
import { brotliDecompress, gunzip } from 'node:zlib';
import { eventsIn } from './events.js';
import type { Inbox } from './inbox.js';
import { verify, VerificationError, type VerifyOptions } from './verify.js';

/** This is more than the largest batch that Cartwire sends. */
const MOST_BYTES = 8 * 1024 * 1024;
const DECODERS = new Map([
  ['gzip', promisify(gunzip)],
  ['br', promisify(brotliDecompress)],
]);

export interface ListenerOptions extends VerifyOptions {
  inbox: Pick<Inbox, 'store'>;
  /** Told why a request was answered with 503. By default that goes to the console. */
  onError?: (error: unknown) => void;
}

class TooLarge extends Error {}

async function readBody(request: IncomingMessage): Promise<Buffer> {
  if (request.readableEnded) throw new TypeError('the body has been read: mount the listener before any body parser');
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) throw new TooLarge(`the body is over ${MOST_BYTES} bytes`);
    chunks.push(chunk);
  }
  const decode = DECODERS.get(request.headers['content-encoding']?.toLowerCase() ?? '');
  if (!decode) return Buffer.concat(chunks);
  return decode(Buffer.concat(chunks), { maxOutputLength: MOST_BYTES }).catch(() => {
    throw new SyntaxError(`the body does not decompress to at most ${MOST_BYTES} bytes`);
  });
}

function statusOf(error: unknown): number {
  if (error instanceof VerificationError) return 401;
  if (error instanceof TooLarge) return 413;
  return error instanceof SyntaxError ? 400 : 503;
}

/** A handler for `node:http` or Express. It verifies a request, stores its events, and only then answers 204. */
export function webhookListener(options: ListenerOptions): RequestListener {
  const { inbox, onError = console.error } = options;
  const accept = async (request: IncomingMessage) => {
    const body = await readBody(request);
    verify(body, request.headers, options);
    await inbox.store(eventsIn(body));
  };
  return (request, response) => {
    accept(request).then(
      () => response.writeHead(204).end(),
      (error: Error) => {
        const status = statusOf(error);
        if (status === 503) onError(error);
        response
          .writeHead(status, { 'content-type': 'text/plain', connection: 'close' })
          .end(status === 503 ? 'the event could not be stored' : error.message);
      },
    );
  };
}
