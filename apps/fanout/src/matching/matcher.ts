import type { Endpoint, Store } from '#contracts';
import type { Settings } from '#database';
import type { DomainEvent } from '../domain-record.js';
import { EndpointIndex } from './endpoint-index.js';

export type MatchedSettings = Pick<Settings, 'version' | 'stores'>;

/** Finds an event's endpoints under one version of the settings. */
export class Matcher {
  version = -1;
  private readonly index = new EndpointIndex();
  private stores = new Map<string, Store>();

  /** Adopts newer settings, given the endpoints that have changed since the last update. */
  update(settings: MatchedSettings, changed: Iterable<Endpoint>): this {
    for (const endpoint of changed) this.index.put(endpoint);
    this.stores = new Map(settings.stores);
    this.version = settings.version;
    return this;
  }

  /** The endpoints that cover the event's store and type and are older than it. Their filters are still to be asked. */
  candidates({ event, sharedTime }: DomainEvent): Endpoint[] {
    const store = this.stores.get(event.store_id) ?? { id: event.store_id, account_id: null, partner_id: null };
    const found = [];
    for (const endpoint of this.index.match(event.type, store))
      if (endpoint.created_at.getTime() <= sharedTime) found.push(endpoint);
    return found;
  }
}
