import type { IncomingMessage } from 'node:http';
import { LIMITS } from '#contracts';
import { Refusal } from '../events/refusal.js';
import { Turns } from './turns.js';
import { Uploads, type Upload } from './uploads.js';

const tooLarge = (limit: number) => new Refusal(413, 'too_large', `The body is larger than ${limit} bytes`);

const cutShort = () => new Refusal(400, 'cut_short', 'The request ended before its body did');

export const noRoom = () =>
  new Refusal(
    503,
    'too_many_uploads',
    `The requests under way have reached the limit of ${LIMITS.uploadsBytes} bytes, and this sender has the most. Send it again`,
  );

/** A body of unknown length is kept in one buffer too, since many tiny chunks would cost far more than their bytes. */
const FIRST_BUFFER_BYTES = 16 << 10;
/** Large bodies take turns at this many bytes. Node would read 2 MB of each in a row, while other requests wait. */
const TURN_BYTES = 64 << 10;
const turns = new Turns();

export const uploads = new Uploads();
export const uploadOf = new Map<IncomingMessage, Upload>();

/** The request's path, without its query or a closing slash. */
export function pathOf({ url = '' }: IncomingMessage): string {
  const mark = url.indexOf('?');
  const path = mark < 0 ? url : url.slice(0, mark);
  return path.endsWith('/') ? path.slice(0, -1) : path;
}

export const isCompressed = ({ headers: { 'content-encoding': encoding } }: IncomingMessage): boolean =>
  Boolean(encoding) && encoding!.toLowerCase() !== 'identity';

/** A shop's message. It is not inflated, since nobody knows who sent it until its signature is checked. */
export function readBody(request: IncomingMessage, limit: number): Promise<Buffer> {
  if (!isCompressed(request)) return readBytes(request, limit, pathOf(request));
  const encoding = request.headers['content-encoding']!;
  throw new Refusal(415, 'compressed', `Content-Encoding ${encoding} is not accepted; send the body as it is`);
}

/** The body as it was sent. It counts against `sender`'s share of memory until {@link releaseBody}. */
export function readBytes(request: IncomingMessage, limit: number, sender: string): Promise<Buffer> {
  const length = request.headers['content-length'];
  if (Number(length) > limit) throw tooLarge(limit);
  const hasArrived = request.readableLength > 0 && request.readableLength === Number(length);
  return hasArrived ? Promise.resolve(takeWhole(request, sender)) : readStream(request, limit, sender);
}

/** Most bodies come in one packet with their head, and need none of a stream's events. */
function takeWhole(request: IncomingMessage, sender: string): Buffer {
  const upload: Upload = { sender, bytes: 0, refuse: undefined };
  uploadOf.set(request, upload);
  uploads.resize(upload, request.readableLength);
  if (!uploads.has(upload)) throw noRoom();
  return request.read() as Buffer;
}

function readStream(request: IncomingMessage, limit: number, sender: string): Promise<Buffer> {
  const length = request.headers['content-length'];
  return new Promise((resolve, reject) => {
    let body: Buffer = Buffer.alloc(0);
    let bytes = 0;
    const fail = (refusal: Refusal) => {
      request.off('data', take).pause();
      body = Buffer.alloc(0);
      upload.refuse = undefined;
      reject(refusal);
    };
    const take = (chunk: Buffer) => {
      const end = bytes + chunk.length;
      if (end > limit) return fail(tooLarge(limit));
      if (end > upload.bytes) uploads.resize(upload, Math.min(limit, 2 * end));
      if (!upload.refuse) return;
      if (bytes === 0 && end === Number(length)) body = chunk;
      else {
        if (end > body.length) body = enlarged(body, upload.bytes);
        chunk.copy(body, bytes);
      }
      if (Math.floor(end / TURN_BYTES) > Math.floor(bytes / TURN_BYTES)) waitForTurn();
      bytes = end;
    };
    const waitForTurn = () => {
      request.pause();
      turns.add(() => upload.refuse && request.resume());
    };
    const upload: Upload = { sender, bytes: 0, refuse: () => fail(noRoom()) };
    uploadOf.set(request, upload);
    request.on('data', take);
    request.on('end', () => {
      upload.refuse = undefined;
      resolve(body.subarray(0, bytes));
    });
    request.on('error', () => fail(cutShort()));
    if (request.destroyed) fail(cutShort());
    else uploads.resize(upload, Number(length ?? FIRST_BUFFER_BYTES));
  });
}

function enlarged(bytes: Buffer, length: number): Buffer {
  const larger = Buffer.allocUnsafe(length);
  bytes.copy(larger);
  return larger;
}

/** Call it once a request is answered. */
export function releaseBody(request: IncomingMessage): void {
  const upload = uploadOf.get(request);
  if (upload) uploads.release(upload);
  uploadOf.delete(request);
}
