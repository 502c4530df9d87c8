import { Injectable } from '@nestjs/common';
import { Catalogue, type CarriedEvent, type Endpoint } from '#contracts';
import { Settings } from '#database';
import { shapeFor } from '#webhook';

/** Makes the body that an endpoint is sent. */
@Injectable()
export class Payloads {
  private readonly catalogue: Catalogue;

  constructor(settings: Settings) {
    this.catalogue = new Catalogue(settings.eventTypes);
  }

  /** `event.body` itself for a plain endpoint. A rejection is a failed attempt that may be retried. */
  prepare(endpoint: Endpoint, event: CarriedEvent): Buffer | Promise<Buffer> {
    return shapeFor(endpoint, this.catalogue, event.type, event.body);
  }
}
