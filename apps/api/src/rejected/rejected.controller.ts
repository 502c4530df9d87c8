import { Controller } from '@nestjs/common';
import { OPERATORS, VIEWERS } from '../access/caller.js';
import { pageOf } from '../http/fields.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { jobView } from '../jobs/jobs.schemas.js';
import {
  bulkDismissal,
  bulkResubmission,
  rejectedCount,
  rejectedDetail,
  rejectedFilter,
  rejectedQuery,
  rejectedView,
  resubmission,
} from './rejected.schemas.js';
import type {
  BulkDismissal,
  BulkResubmission,
  RejectedFilter,
  RejectedQuery,
  Resubmission,
} from './rejected.schemas.js';
import { Rejected } from './rejected.service.js';
import { Resubmitter } from './resubmitter.service.js';

@Controller()
export class RejectedController {
  constructor(
    private readonly rejected: Rejected,
    private readonly resubmitter: Resubmitter,
  ) {}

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

  @Route('GET /v1/rejected/count', {
    id: 'rejected.count',
    summary: 'How many records a dismissal or a resubmission with these filters would take',
    roles: VIEWERS,
    query: rejectedFilter,
    reply: rejectedCount,
  })
  count({ caller, query }: QueryCall<RejectedFilter>) {
    return this.rejected.count(caller, query);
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
    onRepeat: 'refuse',
  })
  resubmit({ caller, params, body }: Call<Resubmission>) {
    return this.resubmitter.one(caller, params.id, body);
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
    return this.resubmitter.many(caller, body);
  }

  @Route('POST /v1/rejected/{id}/dismiss', {
    id: 'rejected.dismiss',
    summary: 'Close a record without resubmitting it',
    roles: OPERATORS,
    reply: rejectedDetail,
  })
  dismiss({ caller, params }: Call) {
    return this.rejected.dismiss(caller, params.id);
  }

  @Route('POST /v1/rejected/dismiss', {
    id: 'rejected.dismiss_many',
    summary: 'Dismiss a selection, or all that match',
    roles: OPERATORS,
    body: bulkDismissal,
    reply: jobView,
    status: 202,
  })
  dismissMany({ caller, body }: Call<BulkDismissal>) {
    return this.rejected.dismissMany(caller, body);
  }
}
