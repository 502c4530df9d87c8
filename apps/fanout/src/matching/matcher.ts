import type { CarriedEvent, Endpoint, Envelope, Store } from '#contracts';
import type { Settings } from '#database';
import { selects } from '#webhook';
import { EndpointIndex } from './endpoint-index.js';

/** Matches events under one version of the settings, until it is told to move on. */
export class Matcher {
  version = -1;
  private readonly index = new EndpointIndex();
  private stores = new Map<string, Store>();

  /** Moves on to the current settings, given the endpoints that have changed since. */
  update(settings: Settings, changed: Iterable<Endpoint>): this {
    for (const endpoint of changed) this.index.put(endpoint);
    this.stores = new Map(settings.stores);
    this.version = settings.version;
    return this;
  }

  match(event: CarriedEvent): Endpoint[] {
    const store = this.stores.get(event.store_id) ?? { id: event.store_id, account_id: null, partner_id: null };
    let envelope: Envelope | undefined;
    const parsed = () => (envelope ??= JSON.parse(event.body.toString()) as Envelope);
    const matched = [];
    for (const endpoint of this.index.match(event.type, store))
      if (endpoint.created_at.getTime() <= event.accepted_at && selects(endpoint, parsed) === undefined)
        matched.push(endpoint);
    return matched;
  }
}
