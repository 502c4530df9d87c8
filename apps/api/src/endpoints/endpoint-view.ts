import { endpointOptions, type Catalogue } from '#contracts';
import { openEndpointSecrets } from '#database';
import type { SecretBox } from '#runtime';
import { scopeOf } from '../access/caller.js';
import type { EndpointRow } from '../storage/entities.js';
import { shownSecrets } from './endpoint-secrets.js';
import { versionsFor } from './endpoint-versions.js';
import type { EndpointView } from './endpoints.schemas.js';

/** An endpoint as a reply shows it, with its secrets masked. */
export function presentEndpoint(row: EndpointRow, box: SecretBox, catalogue: Catalogue): EndpointView {
  const { secrets, unreadable = null } = openEndpointSecrets(box, row.secrets);
  const options = endpointOptions.parse(row.options);
  return {
    id: row.id,
    url: row.url,
    status: row.status,
    disabled_reason: row.disabled_reason,
    ...scopeOf(row),
    ...options,
    versions: versionsFor({ ...options, created_at: row.created_at }, catalogue),
    ...shownSecrets(secrets),
    secrets_error: unreadable,
    created_at: row.created_at.toISOString(),
    enabled_at: row.enabled_at.toISOString(),
  };
}
