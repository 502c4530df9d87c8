import { isUnlimited, patternsMatching, type Endpoint, type Store } from '#contracts';

type Tenant = Pick<Store, 'id' | 'account_id' | 'partner_id'>;

const EVERY_STORE = '*';

const tenantsOf = (endpoint: Endpoint): string[] =>
  isUnlimited(endpoint)
    ? [EVERY_STORE]
    : [
        ...(endpoint.store_ids ?? []).map((id) => `store ${id}`),
        ...(endpoint.account_ids ?? []).map((id) => `account ${id}`),
        ...(endpoint.partner_id ? [`partner ${endpoint.partner_id}`] : []),
      ];

/** Endpoints by what they cover and by type pattern. A match costs a few look-ups, however many endpoints there are. */
export class EndpointIndex {
  private readonly byTenant = new Map<string, Map<string, Set<Endpoint>>>();
  private readonly indexed = new Map<string, Endpoint>();

  /** Adds an endpoint, or replaces or removes its earlier state. */
  put(endpoint: Endpoint): void {
    const earlier = this.indexed.get(endpoint.id);
    if (earlier) for (const bucket of this.bucketsOf(earlier)) bucket.delete(earlier);
    this.indexed.delete(endpoint.id);
    if (endpoint.deleted_at) return;
    this.indexed.set(endpoint.id, endpoint);
    for (const bucket of this.bucketsOf(endpoint)) bucket.add(endpoint);
  }

  match(type: string, store: Tenant): Set<Endpoint> {
    const tenants = [EVERY_STORE, `store ${store.id}`];
    if (store.account_id) tenants.push(`account ${store.account_id}`);
    if (store.partner_id) tenants.push(`partner ${store.partner_id}`);
    const patterns = patternsMatching(type);
    const found = new Set<Endpoint>();
    for (const tenant of tenants) {
      const byPattern = this.byTenant.get(tenant);
      if (byPattern) for (const pattern of patterns) byPattern.get(pattern)?.forEach((endpoint) => found.add(endpoint));
    }
    return found;
  }

  private *bucketsOf(endpoint: Endpoint): Iterable<Set<Endpoint>> {
    for (const tenant of tenantsOf(endpoint)) {
      const byPattern = this.byTenant.get(tenant) ?? new Map<string, Set<Endpoint>>();
      this.byTenant.set(tenant, byPattern);
      for (const pattern of endpoint.event_types) {
        if (!byPattern.has(pattern)) byPattern.set(pattern, new Set());
        yield byPattern.get(pattern)!;
      }
    }
  }
}
