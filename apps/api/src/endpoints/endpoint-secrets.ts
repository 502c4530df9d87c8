import type { EndpointAuth, EndpointSecrets, EndpointTls } from '#contracts';
import { generateSecret, isHttp, parseEndpointUrl, parseTarget, publicKeyOf } from '#webhook';
import { MASK, sameOrigin, unmasked, unmaskedCredentials, unmaskedUrl } from '../http/masks.js';
import { badField, conflict } from '../http/problem.js';
import type { EndpointPatch, EndpointView, Rotation } from './endpoints.schemas.js';

const OVERLAPPING_SECRETS = 5;

const overlapping = ({ previous }: EndpointSecrets) => previous.filter(({ until }) => until > Date.now());

function withStoredAuth(given: EndpointAuth, stored: EndpointAuth | null, moved: boolean): EndpointAuth {
  if (given.type !== 'oauth2') return unmaskedCredentials<EndpointAuth>('auth', given, stored, moved);
  const storedUrl = stored?.type === 'oauth2' ? stored.token_url : undefined;
  const token_url = unmaskedUrl('auth.token_url', given.token_url, storedUrl);
  // The client's secret goes to the token server, and the token that it buys goes to the endpoint.
  const eitherMoved = moved || (storedUrl !== undefined && !sameOrigin(token_url, storedUrl));
  return unmaskedCredentials<EndpointAuth>('auth', { ...given, token_url }, stored, eitherMoved);
}

function withStoredHeaders(given: Record<string, string>, stored: Record<string, string>, moved: boolean) {
  const byName = new Map(Object.entries(stored).map(([name, value]) => [name.toLowerCase(), value]));
  return unmasked('headers', given, (name) => byName.get(name.toLowerCase()), moved);
}

function withStoredTls({ ca, ...client }: EndpointTls, stored: EndpointTls | null, moved: boolean): EndpointTls {
  const storedFor = (name: string) => stored?.[name as keyof EndpointTls];
  return { ...unmasked('tls', { ca }, storedFor, false), ...unmasked('tls', client, storedFor, moved) };
}

/** What proves who we are was given for one origin, and stays behind. A CA and the signing secret give nothing away. */
const withoutCredentials = (secrets: EndpointSecrets): EndpointSecrets => ({
  ...secrets,
  headers: {},
  auth: null,
  tls: secrets.tls?.ca ? { ca: secrets.tls.ca } : null,
});

/** Only an HTTP URL has secrets in its query, and so masks. */
function targetOf(url: string, stored: string) {
  const target = parseEndpointUrl(url);
  return isHttp(target.dial) ? parseTarget(unmaskedUrl('url', url, stored)) : target;
}

export function patchSecrets(stored: EndpointSecrets, patch: EndpointPatch): EndpointSecrets {
  const { url, secret, headers, auth, tls } = patch;
  const target = url === undefined ? undefined : targetOf(url, stored.url);
  if (auth && target?.auth) throw badField('auth', 'cannot be given when the URL holds a user or password');
  const moved = target !== undefined && stored.url !== '' && !sameOrigin(target.dial, stored.url);
  return {
    ...(moved ? withoutCredentials(stored) : stored),
    ...(target && { url: target.dial }),
    ...(secret !== undefined && { secret, previous: [] }),
    ...(headers && { headers: withStoredHeaders(headers, stored.headers, moved) }),
    ...(auth !== undefined && { auth: auth && withStoredAuth(auth, stored.auth, moved) }),
    ...(target?.auth && { auth: withStoredAuth(target.auth, stored.auth, moved) }),
    ...(tls !== undefined && { tls: tls && withStoredTls(tls, stored.tls, moved) }),
  };
}

/** No earlier secret outlives the overlap, so 0 ends them all at once. */
export function rotateSecret(stored: EndpointSecrets, rotation: Rotation): EndpointSecrets {
  const { secret, key_type, overlap_seconds } = rotation;
  const next = secret ?? generateSecret(key_type ?? (publicKeyOf(stored.secret) ? 'ed25519' : 'hmac'));
  const end = Date.now() + overlap_seconds * 1000;
  const earlier = [{ secret: stored.secret, until: end }, ...stored.previous]
    .filter((old) => old.secret !== next)
    .map((old) => ({ ...old, until: Math.min(old.until, end) }));
  const previous = overlapping({ ...stored, previous: earlier });
  if (previous.length > OVERLAPPING_SECRETS)
    throw conflict(
      `${OVERLAPPING_SECRETS} earlier secrets still sign. Wait for one to expire, or set overlap_seconds to 0.`,
    );
  return { ...stored, secret: next, previous };
}

const masked = (values: object) => Object.fromEntries(Object.keys(values).map((name) => [name, MASK] as const));

/** A user name is masked too, since some receivers take their API key as that. */
function shownAuth(auth: EndpointAuth): EndpointAuth {
  if (auth.type !== 'oauth2') return { ...auth, ...masked(auth), type: auth.type } as EndpointAuth;
  return { ...auth, token_url: parseTarget(auth.token_url).display, client_id: MASK, client_secret: MASK };
}

/** All that a reply says of an endpoint's secrets. */
export function shownSecrets(secrets: EndpointSecrets) {
  const { headers, auth, tls } = secrets;
  const overlapEnds = overlapping(secrets).map(({ until }) => until);
  return {
    headers: masked(headers),
    auth: auth && shownAuth(auth),
    auth_type: auth?.type ?? null,
    tls: tls && masked(tls),
    has_client_certificate: Boolean(tls?.certificate),
    has_private_ca: Boolean(tls?.ca),
    public_key: publicKeyOf(secrets.secret),
    previous_secrets_expire_at: overlapEnds.length > 0 ? new Date(Math.max(...overlapEnds)).toISOString() : null,
    secrets_changed_at: secrets.changed_at ?? null,
  } satisfies Partial<EndpointView>;
}
