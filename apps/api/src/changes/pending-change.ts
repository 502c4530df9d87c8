import { endpointOptions } from '#contracts';

/** The fields whose values are kept. Of any other, only the name is: a new field is secret until it is listed. */
const PLAIN = new Set([
  ...Object.keys(endpointOptions.shape),
  ...['id', 'name', 'role', 'status', 'paused', 'platform', 'type', 'schema_version', 'since', 'until', 'expires_at'],
  ...[
    'store_id',
    'store_ids',
    'account_id',
    'account_ids',
    'partner_id',
    'endpoint_id',
    'dry_run',
    'include_overtaken',
  ],
]);

/** What a request asks for, as the record of changes will show it. */
export interface PendingChange {
  action: string;
  address: string;
  /** Null if the path names nothing, as when something is made. */
  targetId: string | null;
  fields: Record<string, unknown>;
  /** A request that writes in several transactions is entered by the first. */
  recorded: boolean;
}

export const pendingChange = (action: string, address: string, params: object, body: object): PendingChange => ({
  action,
  address,
  targetId: Object.values(params).join('/') || null,
  fields: Object.fromEntries(
    Object.entries(body)
      .filter(([name]) => name !== 'expected')
      .map(([name, value]) => [name, PLAIN.has(name) ? value : '[hidden]']),
  ),
  recorded: false,
});
