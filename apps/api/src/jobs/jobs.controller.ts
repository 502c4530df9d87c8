import { Controller } from '@nestjs/common';
import { OPERATORS_AND_PORTAL, VIEWERS_AND_PORTAL } from '../access/caller.js';
import { pageOf } from '../http/fields.js';
import { conflict } from '../http/problem.js';
import { Route, type Call, type QueryCall } from '../http/route.js';
import { JobsRepository } from './jobs.repository.js';
import { jobQuery, jobView, type JobQuery } from './jobs.schemas.js';

@Controller()
export class JobsController {
  constructor(private readonly jobs: JobsRepository) {}

  @Route('GET /v1/jobs', {
    id: 'jobs.list',
    summary: 'List bulk jobs, newest first',
    roles: VIEWERS_AND_PORTAL,
    query: jobQuery,
    reply: pageOf(jobView),
  })
  list({ caller, query }: QueryCall<JobQuery>) {
    return this.jobs.list(caller, query);
  }

  @Route('GET /v1/jobs/{id}', {
    id: 'jobs.get',
    summary: "Read a job's progress",
    roles: VIEWERS_AND_PORTAL,
    reply: jobView,
  })
  get({ caller, params }: Call) {
    return this.jobs.get(caller, params.id);
  }

  @Route('POST /v1/jobs/{id}/cancel', {
    id: 'jobs.cancel',
    summary: 'Stop a job other than an erasure. What it has done stays done',
    roles: OPERATORS_AND_PORTAL,
    reply: jobView,
    onRepeat: 'reply',
  })
  async cancel({ caller, params }: Call) {
    const { id, kind, status } = await this.jobs.get(caller, params.id);
    // Emptied events no longer tie a customer's addresses and ids together, so a second erasure could miss the rest.
    if (kind === 'erase' && status === 'running') throw conflict('An erasure cannot be stopped halfway');
    await this.jobs.cancel(caller, id);
    return this.jobs.get(caller, id);
  }
}
