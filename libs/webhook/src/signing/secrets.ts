import { createPrivateKey, createPublicKey, randomBytes, type KeyObject } from 'node:crypto';
import type { EndpointOptions } from '#contracts';
import { Refusal } from '../refusal.js';

const HMAC_PREFIX = 'whsec_';
const ED25519_PREFIX = 'whsk_';
const SEED_BYTES = 32;
/** What PKCS #8 puts before an ed25519 seed (RFC 8410). */
const PKCS8_HEAD = Buffer.from('302e020100300506032b657004220420', 'hex');
const BASE64 = /^[A-Za-z0-9+/]{2,}={0,2}$/;

export const generateSecret = (kind: 'hmac' | 'ed25519' = 'hmac'): string =>
  (kind === 'hmac' ? HMAC_PREFIX : ED25519_PREFIX) + randomBytes(SEED_BYTES).toString('base64');

export const isPrivateKey = (secret: string): boolean => secret.startsWith(ED25519_PREFIX);

const seedOf = (secret: string): Buffer => Buffer.from(secret.slice(ED25519_PREFIX.length), 'base64');

export const privateKeyOf = (secret: string): KeyObject =>
  createPrivateKey({ key: Buffer.concat([PKCS8_HEAD, seedOf(secret)]), format: 'der', type: 'pkcs8' });

/** `whpk_…` for an ed25519 secret; null for an HMAC one. */
export function publicKeyOf(secret: string): string | null {
  if (!isPrivateKey(secret)) return null;
  const der = createPublicKey(privateKeyOf(secret)).export({ format: 'der', type: 'spki' });
  return `whpk_${der.subarray(-SEED_BYTES).toString('base64')}`;
}

/** Only Standard Webhooks decodes its secrets. The other schemes' receivers use the text as it is. */
export const hmacKeyOf = (secret: string, scheme: EndpointOptions['signature_scheme']): Buffer =>
  scheme === 'standard' && secret.startsWith(HMAC_PREFIX)
    ? Buffer.from(secret.slice(HMAC_PREFIX.length), 'base64')
    : Buffer.from(secret);

export function checkSecret(secret: string, scheme: EndpointOptions['signature_scheme']): void {
  if (secret.trim() === '' || secret.length > 1024) throw new Refusal('secret', 'must be 1 to 1024 characters');
  if (secret.startsWith('whpk_')) throw new Refusal('secret', 'is a public key; signing needs the private "whsk_" one');
  if (isPrivateKey(secret)) {
    if (scheme !== 'standard') throw new Refusal('secret', 'is an ed25519 key, which needs the "standard" scheme');
    if (seedOf(secret).length !== SEED_BYTES)
      throw new Refusal('secret', `must have ${SEED_BYTES} bytes in base64 after "${ED25519_PREFIX}"`);
  } else if (scheme === 'standard' && secret.startsWith(HMAC_PREFIX) && !BASE64.test(secret.slice(HMAC_PREFIX.length)))
    throw new Refusal('secret', `must be base64 after "${HMAC_PREFIX}"`);
}
