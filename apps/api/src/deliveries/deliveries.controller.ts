import { Controller } from '@nestjs/common';
import { OPERATORS_AND_PORTAL, VIEWERS_AND_PORTAL } from '../access/caller.js';
import { pageOf } from '../http/fields.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { deliveryAction, deliveryDetail, deliveryQuery, deliveryView } from './deliveries.schemas.js';
import type { DeliveryAction, DeliveryQuery } from './deliveries.schemas.js';
import { Deliveries } from './deliveries.service.js';

@Controller()
export class DeliveriesController {
  constructor(private readonly deliveries: Deliveries) {}

  @Route('GET /v1/deliveries', {
    id: 'deliveries.list',
    summary: 'List deliveries, newest event first',
    roles: VIEWERS_AND_PORTAL,
    query: deliveryQuery,
    reply: pageOf(deliveryView),
  })
  list({ caller, query }: QueryCall<DeliveryQuery>) {
    return this.deliveries.list(caller, query);
  }

  @Route('GET /v1/deliveries/{id}', {
    id: 'deliveries.get',
    summary: 'Read a delivery, with its attempts and timeline',
    roles: VIEWERS_AND_PORTAL,
    reply: deliveryDetail,
  })
  get({ caller, params }: Call) {
    return this.deliveries.get(caller, params.id);
  }

  @Route('POST /v1/deliveries/{id}/replay', {
    id: 'deliveries.replay',
    summary: 'Send a delivery again, with a fresh retry schedule',
    roles: OPERATORS_AND_PORTAL,
    body: deliveryAction,
    reply: deliveryDetail,
    status: 202,
    onRepeat: 'refuse',
  })
  replay({ caller, params, body }: Call<DeliveryAction>) {
    return this.deliveries.replay(caller, params.id, body);
  }

  @Route('POST /v1/deliveries/{id}/discard', {
    id: 'deliveries.discard',
    summary: 'Cancel a failed, held or retrying delivery',
    roles: OPERATORS_AND_PORTAL,
    body: deliveryAction,
    reply: deliveryDetail,
  })
  discard({ caller, params, body, isRepeat }: Call<DeliveryAction>) {
    // Somebody may have replayed it since the first try.
    return isRepeat ? this.deliveries.get(caller, params.id) : this.deliveries.discard(caller, params.id, body);
  }
}
