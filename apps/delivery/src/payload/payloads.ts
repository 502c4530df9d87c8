import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type Catalogue, entityIdOf, type CarriedEvent, type Endpoint, type Envelope } from '#contracts';
import { ErasedEntities, Settings } from '#database';
import { CONFIG, describeError, VERSION, within, type Config } from '#runtime';
import { Shops } from '#shops';
import { applyFilter, LatestObjects, loadTemplateEngine, shapeFor, thinEnvelope } from '#webhook';
import type { Task } from '../tasks/task.js';
import { LoggedEvents } from './logged-events.js';
import { PayloadFault } from './payload-fault.js';
import { Renderings } from './renderings.js';

/** The limit on a load from a shop. With the longest send after it, it fits into a stopping process's grace period. */
export const LOAD_MS = 8000;

/** Makes the body that an endpoint is sent. */
@Injectable()
export class Payloads implements OnApplicationShutdown {
  private readonly catalogue: Catalogue;
  private readonly shops: Shops;
  private readonly latest: LatestObjects;
  private readonly renderings = new Renderings();

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly settings: Settings,
    private readonly logged: LoggedEvents,
    erased: ErasedEntities,
  ) {
    this.catalogue = settings.catalogue;
    this.shops = new Shops({ ...config, userAgent: `Cartwire/${VERSION}` });
    this.latest = new LatestObjects(this.shops, erased);
    settings.onChange((changed) => {
      if (changed.some(({ template }) => template)) void loadTemplateEngine();
    });
  }

  /** A plain endpoint gets the event's own buffer. An error holds the delivery, and spends no attempt. */
  prepare(endpoint: Endpoint, task: Task): Buffer | Promise<Buffer> {
    const { event } = task;
    if (endpoint.payload === 'published') return this.shaped(endpoint, task, event.body);
    const making = endpoint.payload === 'thin' ? this.thin(endpoint, event) : this.refreshed(event);
    return making.then((body) => this.shaped(endpoint, task, body));
  }

  /** Says that the bodies of these tasks are no longer in memory. */
  release(endpoint: Endpoint, tasks: readonly Task[]): void {
    if (endpoint.template) for (const task of tasks) this.renderings.release(task);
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

  /** A template comes last, so it sees no more than the endpoint would be sent without it. */
  private shaped(endpoint: Endpoint, task: Task, body: Buffer): Buffer | Promise<Buffer> {
    const envelope = shapeFor(endpoint, this.catalogue, task.event.type, body);
    return endpoint.template ? this.renderings.render(endpoint.template, task, envelope) : envelope;
  }

  private async thin(endpoint: Endpoint, event: CarriedEvent): Promise<Buffer> {
    const { publicUrl } = this.config;
    if (!publicUrl)
      throw new PayloadFault(
        'payload_error',
        'A thin payload has no link until CARTWIRE_PUBLIC_URL is set for delivery',
      );
    await this.logged.waitFor(event);
    return thinEnvelope(endpoint, this.catalogue, publicUrl, entityIdOf(event.entity), event.body);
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
