import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';
import type { Page } from '../http/fields.js';
import { toPage } from '../http/paging.js';
import { conflict, notFound } from '../http/problem.js';
import { JobRunner } from '../jobs/job-runner.service.js';
import { JobsRepository } from '../jobs/jobs.repository.js';
import type { JobView } from '../jobs/jobs.schemas.js';
import { purposeOf } from '../jobs/purpose.js';
import { countRejected, dismissOpen, findRejected, listRejected, selectionFor } from './rejected.repository.js';
import type { RejectedRow, RejectedSelection } from './rejected.repository.js';
import type {
  BulkDismissal,
  RejectedCount,
  RejectedDetail,
  RejectedFilter,
  RejectedQuery,
  RejectedView,
} from './rejected.schemas.js';

const present = (row: RejectedRow): RejectedView => ({
  ...row,
  rejected_at: row.rejected_at.toISOString(),
  resubmitted_at: row.resubmitted_at?.toISOString() ?? null,
  dismissed_at: row.dismissed_at?.toISOString() ?? null,
});

@Injectable()
export class Rejected {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
    private readonly jobs: JobsRepository,
    runner: JobRunner,
  ) {
    runner.define<RejectedSelection, true>('dismiss', async (transaction, selection, _, limit) => {
      const count = await dismissOpen(transaction, selection, limit);
      return { processed: count, affected: count, position: count === limit || null };
    });
  }

  async list(caller: Caller, query: RejectedQuery): Promise<Page<RejectedView>> {
    const rows = await listRejected(this.database, { ...query, storeIds: caller.storeIds });
    return toPage(rows, query.limit, (row) => [row.rejected_at, row.id], present);
  }

  async count(caller: Caller, filter: RejectedFilter): Promise<RejectedCount> {
    const selection = selectionFor(caller, filter);
    return {
      open: await countRejected(this.database, selection, 'open'),
      resubmittable: await countRejected(this.database, selection, 'unmended'),
    };
  }

  async get(caller: Caller, id: string): Promise<RejectedDetail> {
    const found = await findRejected(this.database, { storeIds: caller.storeIds, ids: [id] });
    if (!found) throw notFound('rejected record', id);
    const { headers, value, ...row } = found;
    const shown = caller.role === 'viewer' ? undefined : value;
    return {
      ...present(row),
      headers,
      value: shown?.toString() ?? null,
      value_base64: shown?.toString('base64') ?? null,
    };
  }

  /** Dismissing it again changes nothing. */
  async dismiss(caller: Caller, id: string): Promise<RejectedDetail> {
    await this.get(caller, id);
    const selection = { storeIds: caller.storeIds, ids: [id] };
    await this.changes.inSql(caller, (transaction) => dismissOpen(transaction, selection, 1));
    const record = await this.get(caller, id);
    if (record.status !== 'dismissed') throw conflict(`It is already ${record.status}`);
    return record;
  }

  async dismissMany(caller: Caller, { per_second, ...request }: BulkDismissal): Promise<JobView> {
    const work = selectionFor(caller, request);
    const total = await countRejected(this.database, work, 'open');
    return this.jobs.add(caller, { kind: 'dismiss', work, purpose: purposeOf(caller, request), total, per_second });
  }
}
