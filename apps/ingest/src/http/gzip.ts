import type { IncomingMessage } from 'node:http';
import { createGunzip } from 'node:zlib';
import { LIMITS } from '#contracts';
import { describeError } from '#runtime';
import { Refusal } from '../events/refusal.js';
import { noRoom, readBytes, uploadOf, uploads } from './body.js';

const CHUNK_BYTES = 64 << 10;
/** zlib's window, and the chunk that it is filling. */
const INFLATER_BYTES = 2 * CHUNK_BYTES;

/**
 * Reads a compressed body, and inflates it off the thread. Each inflated chunk counts against `sender`'s share of
 * memory as if it had been uploaded, so a small request can take no more than a large one.
 */
export async function readCompressedBody(request: IncomingMessage, sender: string): Promise<Buffer> {
  const encoding = request.headers['content-encoding']!;
  if (!/^(x-)?gzip$/i.test(encoding))
    throw new Refusal(415, 'compressed', `Content-Encoding ${encoding} is not accepted; use gzip or none`);
  const compressed = await readBytes(request, LIMITS.requestBytes, sender);
  const upload = uploadOf.get(request)!;
  const chunks: Buffer[] = [];
  let bytes = 0;
  // An upload that has been refused is no longer counted, and must not be resized.
  const count = () => {
    if (upload.refuse) uploads.resize(upload, compressed.buffer.byteLength + INFLATER_BYTES + bytes);
    if (!upload.refuse) throw noRoom();
  };
  upload.refuse = () => {
    upload.refuse = undefined;
  };
  try {
    count();
    for await (const chunk of createGunzip({ chunkSize: CHUNK_BYTES }).end(compressed) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > LIMITS.requestBytes)
        throw new Refusal(413, 'too_large', `The body is larger than ${LIMITS.requestBytes} bytes once it is inflated`);
      chunks.push(chunk);
      count();
    }
    count();
    return Buffer.concat(chunks, bytes);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(400, 'invalid_gzip', `The body is not gzip, as Content-Encoding says: ${describeError(error)}`);
  } finally {
    upload.refuse = undefined;
  }
}
