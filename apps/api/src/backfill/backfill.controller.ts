import { Controller } from '@nestjs/common';
import { OPERATORS_AND_PORTAL } from '../access/caller.js';
import { Route, type Call } from '../http/route.js';
import { jobView } from '../jobs/jobs.schemas.js';
import { backfillRequest, type BackfillRequest } from './backfill.schemas.js';
import { Backfill } from './backfill.service.js';

@Controller()
export class BackfillController {
  constructor(private readonly backfill: Backfill) {}

  @Route('POST /v1/endpoints/{id}/backfill', {
    id: 'endpoints.backfill',
    summary: 'Send an endpoint the logged events that it matches and has no delivery of',
    roles: OPERATORS_AND_PORTAL,
    body: backfillRequest,
    reply: jobView,
    status: 202,
  })
  start({ caller, params, body }: Call<BackfillRequest>) {
    return this.backfill.start(caller, params.id, body);
  }
}
