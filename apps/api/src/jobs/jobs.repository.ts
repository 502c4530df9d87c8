import { Injectable } from '@nestjs/common';
import { newId } from '#contracts';
import { Database, type Queryable } from '#database';
import type { Caller } from '../access/caller.js';
import { Changes } from '../changes/changes.service.js';
import type { Page } from '../http/fields.js';
import { toPage } from '../http/paging.js';
import { notFound } from '../http/problem.js';
import { Conditions } from '../storage/conditions.js';
import { newestFirst } from '../storage/newest-first.js';
import type { JobKind, JobPurpose, JobQuery, JobView } from './jobs.schemas.js';
import { waitUntil } from './wait-until.js';

export interface NewJob {
  kind: JobKind;
  work: object;
  purpose?: JobPurpose;
  total: number;
  per_second: number;
  endpoint_id?: string;
  /** Runs in the transaction that adds the job. */
  prepare?: (transaction: Queryable, jobId: string) => Promise<void>;
}

export interface DueJob {
  id: string;
  kind: JobKind;
  work: unknown;
  position: unknown;
  per_second: number;
}

export interface Progress<Position = unknown> {
  processed: number;
  affected: number;
  /** Where the next chunk begins; null at the end. */
  position: Position | null;
}

type JobRow = Omit<JobView, 'created_at' | 'finished_at'> & { created_at: Date; finished_at: Date | null };

/** A job waits while this many of its commands are not in the log, so it goes no faster than delivery and audit. */
const MOST_OPEN_COMMANDS = 2000;

const IS_DUE = `status = 'running' AND due_at <= now()`;

const SHOWN = `id, kind, status, actor, endpoint_id, purpose, total, processed, affected, overtaken, per_second, error, created_at,
  finished_at, (SELECT count(*) FROM rejected WHERE job_id = jobs.id AND outcome = 'rejected') AS rejected_again`;

const present = (row: JobRow): JobView => ({
  ...row,
  created_at: row.created_at.toISOString(),
  finished_at: row.finished_at?.toISOString() ?? null,
});

const visibleTo = ({ storeIds, role }: Caller) =>
  new Conditions()
    .add('store_ids <@ ?', storeIds)
    .among('kind', role === 'portal' ? ['replay', 'discard', 'backfill'] : null);

/** What a job has asked for and not yet seen done. An outcome that ingest could not store is not awaited for ever. */
async function countOpenCommands(database: Queryable, jobId: string): Promise<number> {
  const [row] = await database.rows<{ count: number }>(
    `SELECT (SELECT count(*) FROM commands WHERE job_id = $1) + (
       SELECT count(*) FROM rejected WHERE job_id = $1 AND outcome IS NULL AND resubmitted_at > now() - interval '1 min') AS count`,
    [jobId],
  );
  return row!.count;
}

/** Stores a chunk's progress, and says whether the job has another. */
async function record(
  transaction: Queryable,
  { id }: DueJob,
  { processed, affected, position }: Progress,
): Promise<boolean> {
  const next =
    position === null
      ? 'work = NULL'
      : `due_at = greatest(due_at, now() - interval '250 ms') + make_interval(secs => $2::integer / per_second::float8)`;
  await transaction.rows(
    `UPDATE jobs SET processed = processed + $2::integer, affected = affected + $3, position = $4, error = NULL, ${next} WHERE id = $1`,
    [id, processed, affected, JSON.stringify(position)],
  );
  return position !== null;
}

@Injectable()
export class JobsRepository {
  constructor(
    private readonly database: Database,
    private readonly changes: Changes,
  ) {}

  /** A null caller means that Cartwire has started the job by itself. */
  add(caller: Caller | null, job: NewJob): Promise<JobView> {
    const { kind, work, purpose = {}, total, per_second, endpoint_id, prepare } = job;
    const insert = async (database: Queryable) => {
      const [row] = await database.rows<JobRow>(
        `INSERT INTO jobs (id, kind, actor, store_ids, endpoint_id, work, purpose, per_second, total)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING ${SHOWN}`,
        [
          newId('job'),
          kind,
          caller?.name ?? 'Cartwire',
          caller?.storeIds,
          endpoint_id,
          work,
          purpose,
          per_second,
          total,
        ],
      );
      await prepare?.(database, row!.id);
      return present(row!);
    };
    return caller ? this.changes.inSql(caller, insert) : this.database.transaction(insert);
  }

  async get(caller: Caller, id: string): Promise<JobView> {
    const where = visibleTo(caller).add('id = ?', id);
    const [row] = await this.database.rows<JobRow>(`SELECT ${SHOWN} FROM jobs WHERE ${where.sql}`, where.values);
    if (!row) throw notFound('job', id);
    return present(row);
  }

  async list(caller: Caller, { status, endpoint_id, cursor, limit }: JobQuery): Promise<Page<JobView>> {
    const where = visibleTo(caller).add('status = ?', status).add('endpoint_id = ?', endpoint_id);
    const rows = await this.database.rows<JobRow>(
      `SELECT ${SHOWN} FROM jobs WHERE ${newestFirst(where, 'created_at', { cursor, limit })}`,
      where.values,
    );
    return toPage(rows, limit, (row) => [row.created_at, row.id], present);
  }

  /** Waits a moment for what the job has already asked for, so that its counts are true when it is read next. */
  async cancel(caller: Caller, id: string): Promise<void> {
    await this.changes.inSql(caller, (transaction) =>
      transaction.rows(
        `UPDATE jobs SET status = 'cancelled', work = NULL, position = NULL, finished_at = now()
         WHERE id = $1 AND status = 'running'`,
        [id],
      ),
    );
    await waitUntil(async () => (await countOpenCommands(this.database, id)) === 0);
  }

  /** Asking this first spares an idle process the transaction of {@link runDueChunk}. */
  async hasDue(): Promise<boolean> {
    return (await this.database.rows(`SELECT FROM jobs WHERE ${IS_DUE} LIMIT 1`)).length > 0;
  }

  /**
   * Runs one chunk of the job that is due first, and says whether there was one. The chunk and its progress commit
   * together under the job's lock, so no restart and no second process can skip or repeat it.
   */
  runDueChunk(handler: (transaction: Queryable, job: DueJob) => Promise<Progress>): Promise<boolean> {
    return this.database.transaction(async (transaction) => {
      const [job] = await transaction.rows<DueJob>(
        `SELECT id, kind, work, position, per_second FROM jobs WHERE ${IS_DUE}
         ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED`,
      );
      if (!job) return false;
      // A job whose work is cleared has run its last chunk, and is done once the log shows all of it.
      const mayRun = job.work !== null && (await countOpenCommands(transaction, job.id)) < MOST_OPEN_COMMANDS;
      const more = mayRun ? await record(transaction, job, await handler(transaction, job)) : job.work !== null;
      if (more && mayRun) return true;
      const done = !more && (await countOpenCommands(transaction, job.id)) === 0;
      const next = done ? `status = 'done', finished_at = now()` : `due_at = now() + interval '100 ms'`;
      await transaction.rows(`UPDATE jobs SET ${next} WHERE id = $1`, [job.id]);
      return true;
    });
  }

  async postpone(id: string, error: string): Promise<void> {
    await this.database.rows(`UPDATE jobs SET error = $2, due_at = now() + interval '3 s' WHERE id = $1`, [id, error]);
  }
}
