import { Injectable } from '@nestjs/common';
import { covers, endpointOptions, patternsMatching, type Envelope } from '#contracts';
import { Settings } from '#database';
import { whyFilteredOut } from '#webhook';
import type { Caller } from '../access/caller.js';
import { Endpoints } from '../endpoints/endpoints.service.js';
import type { Page, PageQuery } from '../http/fields.js';
import type { EndpointRow } from '../storage/entities.js';
import { confirmSettings } from '../storage/availability.js';
import { pageThrough } from '../storage/settings.repository.js';
import { storeOf } from '../tenants/store-of.js';
import type { EventRow } from './events.repository.js';
import type { MatchView } from './events.schemas.js';
import { FilterOutcomes } from './filter-outcomes.service.js';

/** Explains why an event went to some endpoints and not to others. */
@Injectable()
export class Matches {
  constructor(
    private readonly settings: Settings,
    private readonly endpoints: Endpoints,
    private readonly filterOutcomes: FilterOutcomes,
  ) {}

  async list(caller: Caller, event: EventRow, page: PageQuery): Promise<Page<MatchView>> {
    await confirmSettings(this.settings);
    const envelope = JSON.parse(event.body.toString()) as Envelope;
    const found = await pageThrough(this.endpoints.visibleTo(caller), page, (endpoint) => endpoint);
    const refusing = await this.filterOutcomes.refusing(
      event,
      found.data.map(({ id }) => id),
    );
    const data = found.data.map((endpoint) => {
      const matched = event.endpoint_ids.includes(endpoint.id) && !refusing.includes(endpoint.id);
      return {
        endpoint_id: endpoint.id,
        url: endpoint.url,
        matched,
        reason: matched ? null : this.whyNot(endpoint, event, envelope),
      };
    });
    return { ...found, data };
  }

  private whyNot(endpoint: EndpointRow, event: EventRow, envelope: Envelope): string {
    const options = endpointOptions.parse(endpoint.options);
    const store = storeOf(this.settings, event.store_id);
    if (!event.listed) return 'it was a test send to another endpoint';
    if (endpoint.created_at > event.accepted_at) return 'the endpoint was made after the event was accepted';
    if (!covers(endpoint, store)) return `the endpoint does not cover the store ${store.id}`;
    if (!patternsMatching(event.type).some((pattern) => options.event_types.includes(pattern)))
      return `${event.type} is not among its event types (${options.event_types.join(', ')})`;
    if (event.erased_at && options.filter) return 'its filter cannot be judged, since the data is erased';
    return whyFilteredOut(options, () => envelope) ?? 'it would match today, so its settings have changed since';
  }
}
