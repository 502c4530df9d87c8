import { isDeepStrictEqual } from 'node:util';
import type { Source, SourceSecrets } from '#contracts';
import { ADAPTERS, canLoad, hasApi } from '#shops';
import { unmaskedCredentials, unmaskedUrl } from '../http/masks.js';
import { badField } from '../http/problem.js';
import type { SourceChange } from './sources.schemas.js';

const originOf = (url: string | null | undefined) => url && new URL(url).origin;

function loadUrlAfter({ secrets }: Source, given: SourceChange['load_url']): string | undefined {
  if (given === undefined) return secrets.load_url;
  if (given === null) return undefined;
  const url = unmaskedUrl('load_url', given, secrets.load_url);
  if (!/^[^{]*\/\/[^{/?]+[/?].*\{id\}/.test(url))
    throw badField('load_url', 'must have {id} in its path or query, and no placeholder in its host');
  return url;
}

/** Credentials go to both of a source's addresses, and to no other origin unless they are given again. */
function credentialsAfter({ options, secrets }: Source, { api_url, load_url, credentials }: SourceChange) {
  const known = [originOf(options.api_url), originOf(secrets.load_url)];
  const moves = [api_url, load_url].some((url) => url && !known.includes(originOf(url)));
  if (credentials) return unmaskedCredentials('credentials', credentials, secrets.credentials, moves);
  if (credentials === null) return undefined;
  if (moves && secrets.credentials) throw badField('credentials', 'must be given again for an address on another host');
  return secrets.credentials;
}

function secretsAfter(old: Source, change: SourceChange): SourceSecrets {
  const { secret } = change;
  const { awaits_handshake, ...before } = old.secrets;
  // A new secret starts the handshake afresh.
  const kept = secret === undefined ? before : { secret, changed_at: before.changed_at };
  const secrets = { ...kept, load_url: loadUrlAfter(old, change.load_url), credentials: credentialsAfter(old, change) };
  const endsRegistration = secret !== undefined && before.registration !== undefined;
  // Masks that are sent back keep the credentials too.
  const keepsCredentials = before.credentials && isDeepStrictEqual(secrets.credentials, before.credentials);
  return keepsCredentials && (endsRegistration || awaits_handshake) ? { ...secrets, awaits_handshake: true } : secrets;
}

/** The source after a change whose `api_url` is known to be well-formed. Throws if its settings do not fit together. */
export function changed(old: Source, change: SourceChange): Source {
  const { store_id = old.store_id, secret, credentials, load_url, expected, ...options } = change;
  const adapter = ADAPTERS[old.platform];
  const source: Source = {
    ...old,
    store_id,
    options: { ...old.options, ...options },
    secrets: secretsAfter(old, change),
  };

  // Left in place, the old shop's address would get the credentials of the next handshake.
  if (source.platform === 'shopware' && credentials === null) source.options.api_url = options.api_url ?? null;

  const type = source.secrets.credentials?.type;
  const fits =
    type === undefined || adapter.credentials.includes(type) || (type === 'bearer' && !source.options.api_url);
  if (!fits) throw badField('credentials.type', `must be ${adapter.credentials.join(' or ')} for ${source.platform}`);
  if (type && !canLoad(source)) throw badField('api_url', 'is needed with credentials');
  // Shopware hands its credentials over in the handshake.
  if (source.options.api_url && !type && source.platform !== 'shopware')
    throw badField('credentials', 'are needed with api_url');
  if (!adapter.viewsOf && Object.keys(source.options.store_map).length > 0)
    throw badField('store_map', `cannot be used, as ${source.platform} has no store views`);
  return source;
}

export const canSync = (source: Source): boolean => ADAPTERS[source.platform].syncs && hasApi(source);

export const syncHint = ({ platform }: Source): string =>
  ADAPTERS[platform].syncs ? 'a sync needs api_url and credentials' : `a ${platform} source cannot be synced`;
