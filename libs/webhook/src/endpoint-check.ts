import { X509Certificate } from 'node:crypto';
import type { EndpointOptions, EndpointSecrets, EndpointTls } from '#contracts';
import { filterFault } from './content/filter.js';
import { pathFault } from './content/fields.js';
import { templateFault } from './content/template/templates.js';
import { checkDestination } from './destinations/destination-check.js';
import { destinationFor } from './destinations/destination-url.js';
import { secureContextFor, type Egress } from './egress/egress.js';
import { parseTarget } from './egress/target.js';
import { FieldError } from './field-error.js';
import { checkHeaders } from './sending/headers.js';
import { causeOf } from './sending/transport.js';
import { checkSecret, type StoredSigning } from './signing/secrets.js';

function checkTls(tls: EndpointTls): void {
  if (!tls.certificate !== !tls.key) throw new FieldError('tls', 'needs "certificate" and "key" together');
  try {
    // OpenSSL skips a CA that it cannot read, and says nothing.
    if (tls.ca) new X509Certificate(tls.ca);
    secureContextFor(tls);
  } catch (error) {
    throw new FieldError('tls', `must be PEM certificates with their unencrypted key: ${causeOf(error)}`);
  }
}

/** The part of {@link checkEndpoint} that is about the body. */
export async function checkContent({ withheld_fields, template }: EndpointOptions): Promise<void> {
  const withheld = withheld_fields.map(pathFault).find(Boolean);
  if (withheld) throw new FieldError('withheld_fields', withheld);
  const fault = template && (await templateFault(template));
  if (fault) throw new FieldError('template.body', `is not usable: ${fault}`);
}

/** Throws a {@link FieldError} for the first setting with which no webhook could be sent. Call it before saving. */
export async function checkEndpoint(
  egress: Egress,
  options: EndpointOptions,
  secrets: EndpointSecrets,
  topicPrefix: string,
  stored?: StoredSigning,
): Promise<void> {
  checkSecret(secrets.secret, options.signature_scheme, stored);
  checkHeaders({ ...options, secrets });
  if (secrets.tls) checkTls(secrets.tls);

  const filter = options.filter?.trim() && filterFault(options.filter);
  if (filter) throw new FieldError('filter', filter);
  await checkContent(options);

  const destination = destinationFor(secrets.url);
  if (destination) return checkDestination(destination, { ...options, id: '', secrets }, egress, topicPrefix);
  if (secrets.auth?.type === 'aws') throw new FieldError('url', 'must begin with sqs:// in place of https:// for SQS');
  if (secrets.auth?.type === 'ssh_key') throw new FieldError('auth.type', 'can be "ssh_key" only for an sftp:// URL');
  await egress.check(secrets.url);
  if (secrets.auth?.type !== 'oauth2') return;
  const { dial, auth } = parseTarget(secrets.auth.token_url, 'auth.token_url');
  if (auth) throw new FieldError('auth.token_url', 'cannot hold a user or password: give client_id and client_secret');
  await egress.check(dial, 'auth.token_url');
}
