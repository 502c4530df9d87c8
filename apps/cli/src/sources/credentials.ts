import type { Body } from '#client';
import { SetupError } from '../setup.js';

/** Each option, and the field of the API's `credentials` that it fills. */
export const CREDENTIAL_FIELDS = {
  consumerKey: 'consumer_key',
  consumerSecret: 'consumer_secret',
  accessToken: 'access_token',
  accessTokenSecret: 'access_token_secret',
  clientId: 'client_id',
  clientSecret: 'client_secret',
} as const;
export type CredentialOptions = Partial<Record<keyof typeof CREDENTIAL_FIELDS, string>>;

type Credentials = NonNullable<Body<'post', '/v1/sources'>['credentials']>;

/** The options that are given tell the type. The API names any that the type lacks. */
export function credentialsIn(options: CredentialOptions): Credentials | undefined {
  const { consumerKey, consumerSecret, accessToken, accessTokenSecret, clientId, clientSecret } = options;
  const fields = Object.fromEntries(
    Object.entries(CREDENTIAL_FIELDS).map(([option, field]) => [field, options[option as keyof CredentialOptions]]),
  );
  const hasConsumer = consumerKey ?? consumerSecret;
  if (clientId ?? clientSecret) {
    if (hasConsumer ?? accessToken) throw new SetupError("Give a client's id and secret, or other keys, but not both.");
    return { type: 'client_credentials', ...fields } as Credentials;
  }
  if (accessTokenSecret ?? (hasConsumer && accessToken)) return { type: 'oauth1', ...fields } as Credentials;
  if (hasConsumer) return { type: 'consumer_key', ...fields } as Credentials;
  return accessToken ? { type: 'bearer', token: accessToken } : undefined;
}
