import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import {
  Catalogue,
  entityIdOf,
  readEnvelope,
  writeEnvelope,
  type CarriedEvent,
  type Endpoint,
  type Envelope,
} from '#contracts';
import { Settings } from '#database';
import { CONFIG, describeError, VERSION, within, type Config } from '#runtime';
import { Shops } from '#shops';
import { applyFilter, LatestObjects, shapeFor } from '#webhook';
import { LoggedEvents } from './logged-events.js';
import { PayloadFault } from './payload-fault.js';

/** With the longest send after it, still inside the time that a stopping process has. */
export const LOAD_MS = 8000;

/** Makes the body that an endpoint is sent. */
@Injectable()
export class Payloads implements OnApplicationShutdown {
  private readonly catalogue: Catalogue;
  private readonly shops: Shops;
  private readonly latest: LatestObjects;
  private readonly eventsUrl: string;

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly settings: Settings,
    private readonly logged: LoggedEvents,
  ) {
    this.catalogue = new Catalogue(settings.eventTypes);
    this.shops = new Shops({ ...config, userAgent: `Cartwire/${VERSION}` });
    this.latest = new LatestObjects(this.shops);
    this.eventsUrl = `${config.publicUrl?.replace(/\/+$/, '') ?? `http://localhost:${config.apiPort}`}/v1/events`;
  }

  /** `event.body` itself for a plain endpoint. An error holds the delivery, and spends no attempt. */
  prepare(endpoint: Endpoint, event: CarriedEvent): Buffer | Promise<Buffer> {
    if (endpoint.payload === 'published') return shapeFor(endpoint, this.catalogue, event.type, event.body);
    const making = endpoint.payload === 'thin' ? this.thin(endpoint, event) : this.refreshed(event);
    return making.then((body) => shapeFor(endpoint, this.catalogue, event.type, body));
  }

  /** Runs the filter that fanout could not finish. Throws if it is still past its budget. */
  passesFilter(endpoint: Endpoint, event: CarriedEvent): boolean {
    const result = applyFilter(endpoint, () => JSON.parse(event.body.toString()) as Envelope);
    if (result.outcome === 'over_budget') throw new PayloadFault('filter_over_budget', result.reason);
    return result.outcome === 'taken';
  }

  onApplicationShutdown(): Promise<void> {
    return this.shops.close();
  }

  private async thin(endpoint: Endpoint, event: CarriedEvent): Promise<Buffer> {
    await this.logged.waitFor(event);
    const { head } = readEnvelope(event.body);
    head.schema_version = Math.min(head.schema_version, this.catalogue.versionFor(endpoint, event.type));
    const entityId = entityIdOf(event.entity);
    const object = entityId === event.id ? undefined : { id: entityId };
    return writeEnvelope(head, JSON.stringify({ object, url: `${this.eventsUrl}/${event.id}` }));
  }

  private async refreshed({ source_id, entity, accepted_at, body }: CarriedEvent): Promise<Buffer> {
    const source = source_id && this.settings.sources.get(source_id);
    if (!source) return body;
    return within(
      LOAD_MS,
      this.latest.refresh(source, { entityId: entityIdOf(entity), acceptedAt: accepted_at, body }),
    ).catch((error: unknown) => {
      throw new PayloadFault('shop_unavailable', `The latest object could not be loaded: ${describeError(error)}`);
    });
  }
}
