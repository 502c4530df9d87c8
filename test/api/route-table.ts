// What each route is meant to allow, written down apart from the routes' own declarations.

export const ROLES = ['admin', 'operator', 'viewer', 'publisher', 'portal', 'receiver'];

const ADMIN = ['admin'];
const OPERATE = ['admin', 'operator'];
const VIEW = ['admin', 'operator', 'viewer'];
const MANAGE = [...OPERATE, 'portal'];
const SEE = [...VIEW, 'portal'];

interface Rule {
  roles: string[];
  /** A valid body, given the ids of one tenant's things. */
  body?: (ids: Record<string, string>) => object;
  /** For a route that no limited key may call. */
  unlimited?: true;
  /** For a route with no id in its path: its answer to a body that names a foreign store. */
  foreign?: number;
  /** For a route that is no GET, and changes nothing that the record of changes is for. */
  unrecorded?: true;
}

const url = 'http://127.0.0.1:9/';

export const ROUTES: Record<string, Rule> = {
  'accounts.create': { roles: ADMIN, body: ({ partner }) => ({ id: 'new', partner_id: partner }), foreign: 403 },
  'accounts.list': { roles: VIEW },
  'accounts.get': { roles: VIEW },
  'accounts.update': { roles: ADMIN, body: () => ({ name: 'Renamed' }) },
  'changes.list': { roles: ADMIN, unlimited: true },
  'configuration.export': { roles: ADMIN, unlimited: true },
  'configuration.apply': {
    roles: ADMIN,
    unlimited: true,
    body: () => ({ configuration: { stores: [{ id: 'applied' }] } }),
  },
  'deliveries.list': { roles: SEE },
  'deliveries.count': { roles: SEE },
  'deliveries.get': { roles: SEE },
  'deliveries.replay': { roles: MANAGE },
  'deliveries.discard': { roles: MANAGE },
  'deliveries.replay_many': { roles: MANAGE, body: ({ deliveries }) => ({ ids: [deliveries] }), foreign: 202 },
  'deliveries.discard_many': { roles: MANAGE, body: ({ stores }) => ({ store_id: stores }), foreign: 202 },
  'endpoints.create': { roles: MANAGE, body: ({ stores }) => ({ url, store_ids: [stores] }), foreign: 403 },
  'endpoints.list': { roles: SEE },
  'endpoints.get': { roles: SEE },
  'endpoints.update': { roles: MANAGE, body: () => ({ description: 'Changed' }) },
  'endpoints.delete': { roles: MANAGE },
  'endpoints.rotate_secret': { roles: MANAGE, body: () => ({ overlap_seconds: 0 }) },
  'endpoints.test': { roles: MANAGE },
  'endpoints.preview': { roles: MANAGE, body: ({ events }) => ({ event_id: events }), unrecorded: true },
  'endpoints.replay': { roles: MANAGE },
  'endpoints.backfill': { roles: MANAGE },
  'endpoints.discard': { roles: MANAGE },
  'erasures.create': { roles: ADMIN, body: ({ stores }) => ({ store_id: stores, customer_id: '7' }), foreign: 404 },
  'erasures.preview': {
    roles: ADMIN,
    body: ({ stores }) => ({ store_id: stores, customer_id: '7' }),
    foreign: 404,
    unrecorded: true,
  },
  'event_types.list': { roles: ROLES },
  'event_types.get': { roles: ROLES },
  'event_types.create': { roles: ADMIN, unlimited: true, body: () => ({ type: 'a.b', schema: { type: 'object' } }) },
  'event_types.update': { roles: ADMIN, unlimited: true, body: () => ({ description: 'Changed' }) },
  'event_types.delete': { roles: ADMIN, unlimited: true },
  'events.list': { roles: [...SEE, 'receiver'] },
  'events.get': { roles: [...SEE, 'receiver'] },
  'events.get_story': { roles: SEE },
  'events.list_matches': { roles: SEE },
  'installation.get': { roles: SEE },
  'installation.update': { roles: OPERATE, unlimited: true, body: () => ({ paused: false }) },
  'installation.reseal': { roles: ADMIN, unlimited: true },
  'jobs.list': { roles: SEE },
  'jobs.get': { roles: SEE },
  'jobs.cancel': { roles: MANAGE },
  'keys.create': { roles: ADMIN, body: ({ stores }) => ({ role: 'viewer', store_ids: [stores] }), foreign: 403 },
  'keys.list': { roles: ADMIN },
  'keys.get': { roles: ADMIN },
  'keys.revoke': { roles: ADMIN },
  'overview.get': { roles: SEE },
  'overview.get_stats': { roles: SEE },
  'rejected.list': { roles: VIEW },
  'rejected.count': { roles: VIEW },
  'rejected.get': { roles: VIEW },
  'rejected.resubmit': { roles: OPERATE },
  'rejected.resubmit_many': { roles: OPERATE, body: ({ rejected }) => ({ ids: [rejected] }), foreign: 202 },
  'rejected.dismiss': { roles: OPERATE },
  'rejected.dismiss_many': { roles: OPERATE, body: ({ rejected }) => ({ ids: [rejected] }), foreign: 202 },
  'session.get': { roles: ROLES },
  'session.open': { roles: SEE, unrecorded: true },
  'session.close': { roles: SEE, unrecorded: true },
  'sources.create': {
    roles: ADMIN,
    body: ({ stores }) => ({ platform: 'shopify', store_id: stores, secret: 's' }),
    foreign: 403,
  },
  'sources.list': { roles: VIEW },
  'sources.get': { roles: VIEW },
  'sources.update': { roles: ADMIN, body: () => ({ secret: 'another' }) },
  'sources.delete': { roles: ADMIN },
  'sources.connect': { roles: ADMIN },
  'sources.get_kit': { roles: ADMIN },
  'sources.check': { roles: OPERATE },
  'sources.test': { roles: OPERATE, unrecorded: true },
  'syncs.create': { roles: OPERATE, body: () => ({ since: '2026-01-01' }) },
  'syncs.list': { roles: VIEW },
  'syncs.get': { roles: VIEW },
  'syncs.cancel': { roles: OPERATE },
  'templates.preview': { roles: MANAGE, body: ({ events }) => ({ event_id: events }), foreign: 404, unrecorded: true },
  'templates.list_starters': { roles: MANAGE },
  'stores.create': { roles: ADMIN, body: ({ accounts }) => ({ id: 'new', account_id: accounts }), foreign: 403 },
  'stores.list': { roles: SEE },
  'stores.get': { roles: SEE },
  'stores.update': { roles: OPERATE, body: () => ({ name: 'Renamed' }) },
  'stores.create_portal_link': { roles: OPERATE },
};
