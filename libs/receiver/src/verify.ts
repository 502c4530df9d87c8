import { createHash, createHmac, createPublicKey, timingSafeEqual, verify as verifyEd25519 } from 'node:crypto';

const WINDOW_SECONDS = 300;
/** A rotation needs fewer. Without a limit, a stranger's request could ask for hundreds of ed25519 checks. */
const MOST_SIGNATURES = 20;

type HeaderMap = Headers | Record<string, string | string[] | undefined>;

export interface VerifyOptions {
  /** The endpoint's secret, or its `whpk_…` public key. Any of several passes. */
  secret: string | readonly string[];
  /** It is needed with a public key, since an ed25519 signature covers the endpoint's id. */
  endpointId?: string;
}

export class VerificationError extends Error {
  override readonly name = 'VerificationError';
}

function headerOf(headers: HeaderMap, name: string): string {
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers);
  const value = entries.find(([given]) => given.toLowerCase() === name)?.[1];
  if (!value) throw new VerificationError(`the header ${name} is missing`);
  return [value].flat().join(' ');
}

/** Gives the version of signature that a key checks, and the check. */
function checkerOf(secret: string, endpointId: string | undefined, head: string, body: Uint8Array | string) {
  const decoded = Buffer.from(secret.slice(secret.indexOf('_') + 1), 'base64');
  if (secret.startsWith('whpk_')) {
    if (!endpointId) throw new TypeError('a public key needs endpointId');
    const key = createPublicKey({
      format: 'jwk',
      key: { kty: 'OKP', crv: 'Ed25519', x: decoded.toString('base64url') },
    });
    const digest = createHash('sha256').update(`${endpointId}.${head}`).update(body).digest();
    return { version: 'v2a', passes: (given: Buffer) => verifyEd25519(null, digest, key, given) };
  }
  const key = secret.startsWith('whsec_') ? decoded : Buffer.from(secret);
  if (key.length === 0) throw new TypeError('the secret is empty');
  const wanted = createHmac('sha256', key).update(head).update(body).digest();
  return { version: 'v1', passes: (given: Buffer) => given.length === wanted.length && timingSafeEqual(given, wanted) };
}

/**
 * Checks a Standard Webhooks signature in constant time, and that it was made within five minutes of now.
 * `body` is the request's body before any parsing. Throws a {@link VerificationError} if it does not pass.
 */
export function verify(body: Uint8Array | string, headers: HeaderMap, { secret, endpointId }: VerifyOptions): void {
  const timestamp = headerOf(headers, 'webhook-timestamp');
  if (!/^\d+$/.test(timestamp) || Math.abs(Date.now() / 1000 - Number(timestamp)) > WINDOW_SECONDS)
    throw new VerificationError('the timestamp is not within five minutes of now');

  const head = `${headerOf(headers, 'webhook-id')}.${timestamp}.`;
  const signatures = headerOf(headers, 'webhook-signature')
    .split(' ', MOST_SIGNATURES)
    .map((entry) => entry.split(','));
  for (const key of [secret].flat()) {
    const { version, passes } = checkerOf(key.trim(), endpointId, head, body);
    if (signatures.some(([given, value = '']) => given === version && passes(Buffer.from(value, 'base64')))) return;
  }
  throw new VerificationError('no signature matches');
}
