import { Alert } from '@mantine/core';
import type { EndpointView } from '../api/types.js';
import { changesOrigin } from '../parts/edits.js';
import type { EndpointForm } from './endpoint-values.js';

type Props = EndpointForm & { endpoint: EndpointView | undefined };

const together = new Intl.ListFormat('en');

export function UrlMoveWarning({ form, endpoint }: Props) {
  if (!endpoint || !changesOrigin(form.values.url, endpoint.url)) return null;
  const stored = [
    endpoint.auth && 'credentials',
    Object.keys(endpoint.headers).length > 0 && 'custom headers',
    endpoint.has_client_certificate && 'client certificate',
  ].filter((name) => typeof name === 'string');
  if (stored.length === 0) return null;
  return (
    <Alert color="yellow" py="xs">
      This address has another host, port or scheme, so saving removes the stored {together.format(stored)}. Under
      Authentication, enter again what the new address is to get.
    </Alert>
  );
}

export function TokenUrlMoveWarning({ form, endpoint }: Props) {
  if (endpoint?.auth?.type !== 'oauth2' || !changesOrigin(form.values.auth.token_url, endpoint.auth.token_url))
    return null;
  return (
    <Alert color="yellow" py="xs">
      The stored client id and secret do not go to another token server. Enter them again.
    </Alert>
  );
}
