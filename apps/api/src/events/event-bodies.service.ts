import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pLimit from 'p-limit';
import { type Catalogue, readEnvelope, type EnvelopeHead } from '#contracts';
import { ErasedEntities, Settings } from '#database';
import { CONFIG, describeError, VERSION, type Config } from '#runtime';
import { Shops } from '#shops';
import { LatestObjects, shapeFor, ShapeError } from '#webhook';
import type { Caller } from '../access/caller.js';
import { Problem } from '../http/problem.js';
import { maskData } from '../privacy/masking/event-data.js';
import { maskText } from '../privacy/masking/text.js';
import { confirmSettings } from '../storage/availability.js';
import type { EventRow } from './events.repository.js';
import type { PayloadQuery } from './events.schemas.js';

const LOADS_AT_ONCE = 4;

export interface ShownBody {
  head: EnvelopeHead;
  /** JSON text. */
  data: string;
  error?: string;
}

/** Gives events' bodies as a caller may see them. */
@Injectable()
export class EventBodies implements OnApplicationShutdown {
  private readonly catalogue: Catalogue;

  private readonly shops: Shops;
  private readonly latest: LatestObjects;

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly settings: Settings,
    erased: ErasedEntities,
  ) {
    this.shops = new Shops({ ...config, userAgent: `Cartwire/${VERSION}` });
    this.latest = new LatestObjects(this.shops, erased);
    this.catalogue = settings.catalogue;
  }

  async of(caller: Caller, rows: readonly EventRow[], payload: PayloadQuery['payload']): Promise<ShownBody[]> {
    if (caller.endpointId || payload === 'latest') await confirmSettings(this.settings);
    if (payload === 'published') return rows.map((row) => this.shown(caller, row.type, row.body));
    const loads = pLimit(LOADS_AT_ONCE);
    return loads
      .map(rows, async (row) => this.shown(caller, row.type, await this.withLatestObject(caller, row)))
      .finally(loads.clearQueue);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.shops.close();
  }

  /** The shop may still know a customer who is erased here, so an erased event is never loaded. */
  private async withLatestObject(
    { role }: Caller,
    { source_id, erased_at, entity_id, accepted_at, body }: EventRow,
  ): Promise<Buffer> {
    const source = source_id && !erased_at && this.settings.sources.get(source_id);
    if (!source) return body;
    return this.latest
      .refresh(source, { entityId: entity_id, acceptedAt: accepted_at.getTime(), body })
      .catch((error) => {
        const cause = role === 'viewer' ? maskText(describeError(error)) : describeError(error);
        throw new Problem(502, 'shop_unavailable', `The shop did not give the latest object: ${cause}`);
      });
  }

  private shown({ role, endpointId }: Caller, type: string, body: Buffer): ShownBody {
    try {
      const { head, data } = readEnvelope(
        endpointId ? shapeFor(this.settings.endpoints.get(endpointId)!, this.catalogue, type, body) : body,
      );
      return { head, data: role === 'viewer' ? maskData(type, data.toString()) : data.toString() };
    } catch (error) {
      // One such event must not block a feed.
      if (error instanceof ShapeError) return { head: readEnvelope(body).head, data: 'null', error: error.message };
      throw error;
    }
  }
}
