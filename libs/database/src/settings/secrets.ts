import { randomBytes } from 'node:crypto';
import type { EndpointSecrets, SourceSecrets } from '#contracts';
import type { SecretBox } from '#runtime';

/** Stands in for a secret that cannot be decrypted. It is random, because anybody could sign with an empty one. */
const unknownSecret = () => randomBytes(32).toString('hex');

export const openEndpointSecrets = (box: SecretBox, sealed: string) =>
  box.openOr<EndpointSecrets>(sealed, () => ({
    url: '',
    secret: unknownSecret(),
    previous: [],
    headers: {},
    auth: null,
    tls: null,
  }));

export const openSourceSecrets = (box: SecretBox, sealed: string) =>
  box.openOr<SourceSecrets>(sealed, () => ({ secret: unknownSecret() }));
