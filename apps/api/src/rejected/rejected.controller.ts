import { Controller } from '@nestjs/common';
import { OPERATORS, VIEWERS } from '../access/caller.js';
import { pageOf } from '../http/fields.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { jobView } from '../jobs/jobs.schemas.js';
import { bulkResubmission, rejectedDetail, rejectedQuery, rejectedView, resubmission } from './rejected.schemas.js';
import type { BulkResubmission, RejectedQuery, Resubmission } from './rejected.schemas.js';
import { Rejected } from './rejected.service.js';

@Controller()
export class RejectedController {
  constructor(private readonly rejected: Rejected) {}

  @Route('GET /v1/rejected', {
    id: 'rejected.list',
    summary: 'List rejected records, newest first',
    roles: VIEWERS,
    query: rejectedQuery,
    reply: pageOf(rejectedView),
  })
  list({ caller, query }: QueryCall<RejectedQuery>) {
    return this.rejected.list(caller, query);
  }

  @Route('GET /v1/rejected/{id}', {
    id: 'rejected.get',
    summary: 'Read a rejected record',
    roles: VIEWERS,
    reply: rejectedDetail,
  })
  get({ caller, params }: Call) {
    return this.rejected.get(caller, params.id);
  }

  @Route('POST /v1/rejected/{id}/resubmit', {
    id: 'rejected.resubmit',
    summary: 'Have ingest read a record again',
    roles: OPERATORS,
    body: resubmission,
    reply: rejectedDetail,
    status: 202,
  })
  resubmit({ caller, params, body }: Call<Resubmission>) {
    return this.rejected.resubmit(caller, params.id, body);
  }

  @Route('POST /v1/rejected/resubmit', {
    id: 'rejected.resubmit_many',
    summary: 'Resubmit a selection, or all that match',
    roles: OPERATORS,
    body: bulkResubmission,
    reply: jobView,
    status: 202,
  })
  resubmitMany({ caller, body }: Call<BulkResubmission>) {
    return this.rejected.resubmitMany(caller, body);
  }
}
