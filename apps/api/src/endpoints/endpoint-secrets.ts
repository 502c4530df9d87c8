import type { EndpointSecrets } from '#contracts';
import { generateSecret, parseTarget, publicKeyOf } from '#webhook';
import { badField, conflict } from '../http/problem.js';
import { MASK, type EndpointPatch, type Rotation } from './endpoints.schemas.js';

const OVERLAPPING_SECRETS = 5;

export interface StoredSecrets extends EndpointSecrets {
  /** `auth` was written in the URL, so it is not carried to another host. */
  auth_in_url?: boolean;
}

export const overlapping = ({ previous }: EndpointSecrets) => previous.filter(({ until }) => until > Date.now());

function withUrl(secrets: StoredSecrets, url: string): StoredSecrets {
  // A form sends back the masked address that it was shown.
  if (secrets.url && url.trim() === parseTarget(secrets.url).display) return secrets;
  const { dial, auth } = parseTarget(url);
  if (new URL(dial).search.includes(MASK))
    throw badField('url', `still holds a masked value (${MASK}); give the whole query`);
  if (auth) return { ...secrets, url: dial, auth, auth_in_url: true };
  const leavesItsAuth = secrets.auth_in_url && new URL(dial).origin !== new URL(secrets.url).origin;
  return { ...secrets, url: dial, ...(leavesItsAuth && { auth: null, auth_in_url: false }) };
}

function storedHeader({ headers }: EndpointSecrets, name: string): string {
  const stored = Object.entries(headers).find(([known]) => known.toLowerCase() === name.toLowerCase());
  if (!stored) throw badField(`headers.${name}`, `is "${MASK}", but there is no stored value to keep`);
  return stored[1];
}

export function patchSecrets(stored: StoredSecrets, { url, secret, headers, auth, tls }: EndpointPatch): StoredSecrets {
  if (url !== undefined && auth && parseTarget(url).auth)
    throw badField('auth', 'cannot be given when the URL holds a user and password');
  const secrets: StoredSecrets = {
    ...stored,
    ...(secret !== undefined && { secret, previous: [] }),
    ...(auth !== undefined && { auth, auth_in_url: false }),
    ...(tls !== undefined && { tls }),
    ...(headers && {
      headers: Object.fromEntries(
        Object.entries(headers).map(([name, value]) => [name, value === MASK ? storedHeader(stored, name) : value]),
      ),
    }),
  };
  return url === undefined ? secrets : withUrl(secrets, url);
}

/** No earlier secret outlives the overlap, so 0 ends them all at once. */
export function rotateSecret(stored: StoredSecrets, { secret, key_type, overlap_seconds }: Rotation): StoredSecrets {
  const next = secret ?? generateSecret(key_type ?? (publicKeyOf(stored.secret) ? 'ed25519' : 'hmac'));
  const end = Date.now() + overlap_seconds * 1000;
  const earlier = [{ secret: stored.secret, until: end }, ...stored.previous]
    .filter((old) => old.secret !== next)
    .map((old) => ({ ...old, until: Math.min(old.until, end) }));
  const previous = overlapping({ ...stored, previous: earlier });
  if (previous.length > OVERLAPPING_SECRETS)
    throw conflict(
      `${OVERLAPPING_SECRETS} earlier secrets still sign. Wait for one to expire, or give overlap_seconds 0.`,
    );
  return { ...stored, secret: next, previous };
}
