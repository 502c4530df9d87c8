import { Injectable } from '@nestjs/common';
import { Catalogue, readEnvelope, type EnvelopeHead } from '#contracts';
import { Settings } from '#database';
import { shapeFor, ShapeError } from '#webhook';
import type { Caller } from '../access/caller.js';
import { maskData } from '../privacy/masking.js';
import { confirmSettings } from '../storage/reach.js';
import type { EventRow } from './events.repository.js';
import type { PayloadQuery } from './events.schemas.js';

export interface ShownBody {
  head: EnvelopeHead;
  /** JSON text. */
  data: string;
  error?: string;
}

/** Gives events' bodies as a caller may see them. */
@Injectable()
export class EventBodies {
  private readonly catalogue: Catalogue;

  constructor(private readonly settings: Settings) {
    this.catalogue = new Catalogue(settings.eventTypes);
  }

  async of(caller: Caller, rows: readonly EventRow[], payload: PayloadQuery['payload']): Promise<ShownBody[]> {
    if (caller.endpointId || payload === 'latest') await confirmSettings(this.settings);
    return rows.map((row) => this.shown(caller, row.type, row.body));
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
