import type { IncomingMessage } from 'node:http';
import { LIMITS } from '#contracts';
import { parseEvents } from '../events/event.parser.js';
import { decodeHttpValue, isBinaryMode, toStructuredMode } from '../formats/cloud-events.js';
import { withLookAlike } from '../formats/look-alikes.js';
import { isCompressed, readBytes } from './body.js';
import { readCompressedBody } from './gzip.js';

/** A publisher's body, inflated if it is compressed. */
export const readPublished = (request: IncomingMessage, sender: string): Promise<Buffer> =>
  isCompressed(request) ? readCompressedBody(request, sender) : readBytes(request, LIMITS.requestBytes, sender);

/** The events in a publisher's request, in whichever format it has them. */
export function parsePublished({ headers }: IncomingMessage, body: Buffer): ReturnType<typeof parseEvents> {
  try {
    return parseEvents(isBinaryMode(headers) ? toStructuredMode(headers, body, decodeHttpValue) : body);
  } catch (error) {
    throw withLookAlike(error, body, headers);
  }
}
