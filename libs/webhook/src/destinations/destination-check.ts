import type { Egress } from '../egress/egress.js';
import { FieldError } from '../field-error.js';
import { addressesOf } from './destination-url.js';
import type { Destination, EndpointSettings } from './destination.js';
import { routeOf } from './links.js';

/** Throws a {@link FieldError} for the first setting that does not suit the destination. It connects to nothing. */
export async function checkDestination(
  destination: Destination,
  endpoint: EndpointSettings,
  egress: Egress,
  topicPrefix: string,
): Promise<void> {
  const { name, authTypes } = destination;
  const { auth, tls } = endpoint.secrets;
  const { settings } = routeOf(destination, endpoint, topicPrefix);
  if (auth && !authTypes.includes(auth.type))
    throw new FieldError('auth.type', `must be ${authTypes.map((type) => `"${type}"`).join(' or ')} for ${name}`);
  if (tls && settings.urlParts.security !== 'tls')
    throw new FieldError('tls', 'has no use, as this URL is not one of TLS');
  if (endpoint.method !== 'POST') throw new FieldError('method', `is only for HTTP, and has no meaning for ${name}`);
  await destination.check(settings);
  await Promise.all(addressesOf(destination, settings.urlParts).map((address) => egress.check(address)));
}
