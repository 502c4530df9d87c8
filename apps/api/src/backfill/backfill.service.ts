import { Injectable } from '@nestjs/common';
import { covers, isUnlimited, type Endpoint } from '#contracts';
import { addCommands, addMatches, Settings, type Queryable } from '#database';
import { sharedClock } from '#runtime';
import { storesFor, type Caller } from '../access/caller.js';
import { Endpoints } from '../endpoints/endpoints.service.js';
import { badField, Problem } from '../http/problem.js';
import { JobRunner } from '../jobs/job-runner.service.js';
import { JobsRepository, type Progress } from '../jobs/jobs.repository.js';
import { FASTEST_PACE, type JobView } from '../jobs/jobs.schemas.js';
import { awaitLog } from '../jobs/log-wait.repository.js';
import { purposeOf } from '../jobs/purpose.js';
import { LogReader } from '../storage/log-reader.service.js';
import { confirmSettings } from '../storage/availability.js';
import {
  holdEndpoint,
  holdEntities,
  noteCounts,
  readBackfillState,
  releaseEntities,
  postponeChunk,
} from './backfill.repository.js';
import type { BackfillRequest } from './backfill.schemas.js';
import { findOvertaken, readHistory, surveyHistory, type History } from './history.repository.js';
import { filterPage, settledPart, type FilteredPage } from './filtering.js';
import { nextPortion, type Portion } from './portions.js';

/** The live events of an ordered endpoint all wait for the log to catch up, but no longer than this. */
const LONGEST_HOLD_MS = 10_000;
/** After this long, the job says what it is waiting for. */
const REPORT_WAIT_AFTER_MS = 30_000;

/** Its `storeIds` are those that its maker could see. The endpoint's own are read anew at each chunk. */
interface Work extends Omit<History, 'eventTypes'> {
  after: number;
  holdsLiveEvents: boolean;
  includeOvertaken: boolean;
  dryRun: boolean;
}

interface Position {
  /** The `seq` up to which the log has been read. Delivery reads it too, in `awaitsHistory`. */
  after: number;
  portion?: Portion;
}

/** Sends an endpoint the events of the log that it would match today, and has no delivery of. */
@Injectable()
export class Backfill {
  constructor(
    private readonly settings: Settings,
    private readonly log: LogReader,
    private readonly jobs: JobsRepository,
    private readonly endpoints: Endpoints,
    runner: JobRunner,
  ) {
    runner.define<Work, Position>('backfill', (...args) => this.runChunk(...args));
  }

  async start(caller: Caller, id: string, { per_second, ...request }: BackfillRequest): Promise<JobView> {
    const { since, until, type, store_id, dry_run, include_overtaken } = request;
    const { id: endpointId } = await this.endpoints.find(caller, id);
    if (since && until && since > until) throw badField('since', 'must be before until');
    await confirmSettings(this.settings);
    const endpoint = this.settings.endpoints.get(endpointId)!;
    // Without an end, the job would chase the events that fanout is matching.
    const end = new Date(Math.min(sharedClock.now().getTime() + 1, until?.getTime() ?? Infinity));
    const asked = { endpointId, storeIds: storesFor(caller, store_id), type, since, until: end };
    const { total, after } = await surveyHistory(this.log, this.historyOf(endpoint, asked));
    const holdsLiveEvents = endpoint.ordering === 'entity' && !dry_run;
    const work: Work = { ...asked, after, holdsLiveEvents, includeOvertaken: include_overtaken, dryRun: dry_run };
    return this.jobs.add(caller, {
      kind: 'backfill',
      work,
      purpose: purposeOf(caller, { ...request, endpoint_id: endpointId }),
      total,
      per_second: dry_run ? FASTEST_PACE : per_second,
      endpoint_id: endpointId,
      prepare: async (transaction, jobId) => {
        // An event that was accepted just before the endpoint was made is matched by nobody, and is not logged yet.
        await awaitLog(transaction, jobId);
        if (holdsLiveEvents) await holdEndpoint(transaction, jobId, endpointId);
      },
    });
  }

  private historyOf(endpoint: Endpoint, asked: Omit<History, 'eventTypes'>): History {
    const own = [...this.settings.stores.values()].filter((store) => covers(endpoint, store)).map(({ id }) => id);
    const seen = asked.storeIds && new Set(asked.storeIds);
    const storeIds = isUnlimited(endpoint) ? asked.storeIds : own.filter((id) => seen?.has(id) ?? true);
    return { ...asked, storeIds, eventTypes: endpoint.event_types };
  }

  private async runChunk(
    transaction: Queryable,
    work: Work,
    position: Position | null,
    limit: number,
    jobId: string,
  ): Promise<Progress<Position>> {
    await confirmSettings(this.settings);
    const endpoint = this.settings.endpoints.get(work.endpointId);
    if (!endpoint || endpoint.deleted_at) return { processed: 0, affected: 0, position: null };
    const history = this.historyOf(endpoint, work);
    const { awaitsLog, ageMs, unapplied, unsent } = await readBackfillState(transaction, jobId);
    const { after, portion } = position ?? { after: work.after };
    const wait = async (at: Position) => {
      await postponeChunk(transaction, jobId);
      return { processed: 0, affected: 0, position: at };
    };

    if (work.holdsLiveEvents) {
      if (!portion && awaitsLog && ageMs < LONGEST_HOLD_MS) return wait({ after });
      await (portion ? releaseEntities(transaction, jobId, after) : holdEntities(transaction, jobId, history));
    }
    // An endpoint that is switched off has no live events to let pass.
    const isPaced = !work.dryRun && endpoint.status === 'active';
    const events = Math.min(limit, isPaced ? nextPortion(endpoint, portion, unapplied + unsent, ageMs) : limit);
    const bodies = Boolean(endpoint.filter);
    const read = await readHistory(transaction, history, { after, limit: events || 1, bodies });
    const page = awaitsLog ? settledPart(endpoint, read) : read;
    const isEmpty = page.events.length === 0;
    if (isEmpty && page.isLast && !awaitsLog && unapplied === 0) return { processed: 0, affected: 0, position: null };
    if (isEmpty && page.isLast && awaitsLog && ageMs > REPORT_WAIT_AFTER_MS && portion && unapplied === 0)
      throw new Problem(
        503,
        'unavailable',
        'Ingest, fanout or audit has yet to handle events from before the backfill',
      );
    const unchanged = portion ?? { events, atMs: ageMs };
    if (isEmpty ? page.isLast : events === 0)
      return wait({ after: isEmpty ? page.reached : after, portion: unchanged });

    const filtered = await filterPage(endpoint, page);
    const affected = await this.handOver(transaction, endpoint, work, filtered, jobId);
    const next = { after: filtered.reached, portion: isEmpty ? unchanged : { events, atMs: ageMs } };
    return { processed: filtered.events.length, affected, position: next };
  }

  /** Asks the endpoint's owner to send a page, and gives the number of its events that this adds. */
  private async handOver(
    transaction: Queryable,
    { id, ordering }: Endpoint,
    { includeOvertaken, dryRun }: Work,
    { events, taken, unfilteredIds }: FilteredPage,
    jobId: string,
  ): Promise<number> {
    const overtaken = ordering === 'entity' ? await findOvertaken(transaction, id, taken) : new Set<number>();
    await noteCounts(transaction, jobId, events.length, overtaken.size);
    const wanted = taken.filter(({ seq }) => includeOvertaken || !overtaken.has(seq));
    if (dryRun || wanted.length === 0) return wanted.length;
    // In one transaction with the commands, so that an erasure finds either the delivery or nothing left to send.
    const added = new Set(await addMatches(transaction, id, wanted, { unfilteredIds }));
    const deliveries = wanted
      .filter(({ event_id }) => added.has(event_id))
      .map(({ event_id, accepted_at }) => ({ event_id, accepted_at, endpoint_id: id, seen: 0 }));
    return (await addCommands(transaction, 'backfill', deliveries, jobId)).length;
  }
}
