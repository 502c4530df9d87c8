import { timingSafeEqual } from 'node:crypto';
import { hmacOf } from '#contracts';
import { headerIn, type ShopMessage } from './adapter.js';

const TOLERANCE_SECONDS = 300;

/** The digest comes as text, which spares it a buffer of its own. */
export const hmac = (secret: string, text: string, body?: Buffer): Buffer =>
  Buffer.from(hmacOf(Buffer.from(secret), 'binary', text, body), 'binary');

/** Why a header does not hold the HMAC-SHA256 of `prefix` and the body, or undefined if it does. */
export function signatureFault(
  message: ShopMessage,
  header: string,
  encoding: 'hex' | 'base64',
  secret: string,
  prefix = '',
): string | undefined {
  const written = headerIn(message, header);
  if (!written) return `The header ${header} is missing`;
  const given = Buffer.from(written.replace(/^sha256=/i, ''), encoding);
  const expected = hmac(secret, prefix, message.body);
  if (given.length === expected.length && timingSafeEqual(given, expected)) return undefined;
  return `The header ${header} does not match the body under this source's secret`;
}

/** Why a signed Unix time may be a replay, or undefined if it is fresh. */
export function timestampFault(name: string, written: string | null | undefined): string | undefined {
  if (!written || !/^\d{1,12}$/.test(written)) return `${name} must be a Unix time in seconds`;
  if (Math.abs(Date.now() / 1000 - Number(written)) <= TOLERANCE_SECONDS) return undefined;
  return `${name} is more than ${TOLERANCE_SECONDS} s from our clock`;
}
