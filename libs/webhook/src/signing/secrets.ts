import { createPrivateKey, createPublicKey, randomBytes, type KeyObject } from 'node:crypto';
import { FieldError } from '../field-error.js';
import type { SchemeName } from './schemes.js';

const HMAC_PREFIX = 'whsec_';
const ED25519_PREFIX = 'whsk_';
const SEED_BYTES = 32;
const SHORTEST_KEY_BYTES = 24;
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

/**
 * The base64 of a secret's key, or undefined where the text itself is the key. Only Standard Webhooks and Svix decode
 * their secrets, and Svix's libraries do so with or without the prefix.
 */
function encodedKeyOf(secret: string, scheme: SchemeName): string | undefined {
  if (scheme !== 'standard' && scheme !== 'svix') return undefined;
  return secret.startsWith(HMAC_PREFIX) ? secret.slice(HMAC_PREFIX.length) : scheme === 'svix' ? secret : undefined;
}

export function hmacKeyOf(secret: string, scheme: SchemeName): Buffer {
  const encoded = encodedKeyOf(secret, scheme);
  return encoded === undefined ? Buffer.from(secret) : Buffer.from(encoded, 'base64');
}

/** What an endpoint has signed with so far. */
export interface StoredSigning {
  secret: string;
  scheme: SchemeName;
}

/** A short key is refused only if it is new: receivers hold the `stored` one, and it must block no other change. */
export function checkSecret(secret: string, scheme: SchemeName, stored?: StoredSigning): void {
  if (secret.trim() === '' || secret.length > 1024) throw new FieldError('secret', 'must be 1 to 1024 characters');
  if (secret.startsWith('whpk_'))
    throw new FieldError('secret', 'is a public key; signing needs the private "whsk_" one');
  if (isPrivateKey(secret)) {
    if (scheme !== 'standard') throw new FieldError('secret', 'is an ed25519 key, which needs the "standard" scheme');
    if (seedOf(secret).length !== SEED_BYTES)
      throw new FieldError('secret', `must have ${SEED_BYTES} bytes in base64 after "${ED25519_PREFIX}"`);
    return;
  }
  const encoded = encodedKeyOf(secret, scheme);
  if (encoded === undefined) return;
  if (!BASE64.test(encoded)) throw new FieldError('secret', `must be base64 after "${HMAC_PREFIX}"`);
  const key = hmacKeyOf(secret, scheme);
  if (key.length < SHORTEST_KEY_BYTES && !(stored && key.equals(hmacKeyOf(stored.secret, stored.scheme))))
    throw new FieldError(
      'secret',
      `has ${key.length} bytes after "${HMAC_PREFIX}", and Standard Webhooks needs at least ${SHORTEST_KEY_BYTES}`,
    );
}
