import { Inject, Injectable } from '@nestjs/common';
import { type Catalogue, contentTypeOf, covers, DEFAULT_STORE_ID, endpointOptions, eventIdFor } from '#contracts';
import { writeEnvelope, type EndpointOptions } from '#contracts';
import { Database, Settings } from '#database';
import { CONFIG, type Config } from '#runtime';
import { checkContent, renderTemplate, shapeFor, ShapeError, TemplateError } from '#webhook';
import { requirePublicUrl, thinEnvelope } from '#webhook';
import type { Caller } from '../access/caller.js';
import { testDataFor } from '../endpoints/test-data.js';
import { EventBodies } from '../events/event-bodies.service.js';
import { Events } from '../events/events.service.js';
import { badField, conflict } from '../http/problem.js';
import type { EndpointRow } from '../storage/entities.js';
import { confirmSettings } from '../storage/availability.js';
import { storeOf } from '../tenants/store-of.js';
import type { BodyPreviewRequest, BodyPreview } from './templates.schemas.js';

interface Sample {
  type: string;
  store_id: string;
  entity_id: string;
  body: Buffer;
}

/** Makes a body by the same steps as delivery does. */
@Injectable()
export class Previews {
  private readonly catalogue: Catalogue;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly events: Events,
    private readonly bodies: EventBodies,
  ) {
    this.catalogue = settings.catalogue;
  }

  async of(
    caller: Caller,
    { event_id, type, ...edits }: BodyPreviewRequest,
    stored?: EndpointRow,
  ): Promise<BodyPreview> {
    const options = endpointOptions.parse({ ...stored?.options, ...edits });
    const created_at = stored?.created_at ?? new Date();
    await checkContent(options);
    await confirmSettings(this.settings);
    const sample = event_id
      ? await this.logged(caller, event_id, options, stored)
      : await this.example(type, { options, created_at }, stored?.store_ids?.[0] ?? caller.storeIds?.[0]);

    const request = { method: options.method, content_type: contentTypeOf(options) };
    try {
      const body = await this.bodyFor({ ...options, created_at }, sample);
      return { ...request, body: body.toString(), error: null };
    } catch (error) {
      if (error instanceof TemplateError) return { ...request, body: error.result ?? null, error: error.message };
      if (error instanceof ShapeError) return { ...request, body: null, error: error.message };
      throw error;
    }
  }

  private async bodyFor(endpoint: EndpointOptions & { created_at: Date }, sample: Sample): Promise<Buffer> {
    const { type, store_id, entity_id, body } = sample;
    const full =
      endpoint.payload === 'thin'
        ? thinEnvelope(endpoint, this.catalogue, requirePublicUrl(this.config), entity_id, body)
        : body;
    const envelope = shapeFor(endpoint, this.catalogue, type, full);
    return endpoint.template ? renderTemplate(endpoint.template, envelope, store_id) : envelope;
  }

  private async logged(
    caller: Caller,
    id: string,
    { payload }: EndpointOptions,
    stored?: EndpointRow,
  ): Promise<Sample> {
    const event = await this.events.find(caller, id);
    const store = storeOf(this.settings, event.store_id);
    if (stored && !covers(stored, store)) throw badField('event_id', 'must be of a store that the endpoint covers');
    if (event.erased_at) throw conflict("The event's data is erased");
    if (payload !== 'latest') return event;
    const [latest] = await this.bodies.of(caller, [event], payload);
    return { ...event, body: writeEnvelope(latest!.head, latest!.data) };
  }

  private async example(
    type: string,
    endpoint: Pick<EndpointRow, 'options' | 'created_at'>,
    store_id = DEFAULT_STORE_ID,
  ): Promise<Sample> {
    const { schema_version, data } = await testDataFor(this.database, endpoint, { type }, undefined);
    const id = eventIdFor(store_id, type, 'example');
    const head = { id, type, schema_version, store_id, created_at: new Date().toISOString() };
    return { type, store_id, entity_id: id, body: writeEnvelope(head, data) };
  }
}
