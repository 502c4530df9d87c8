import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { writeErasures, type ErasureWork } from '#contracts';
import { Database, ErasureKey, issueCommands, type Queryable } from '#database';
import { Producer } from '#kafka';
import { SecretBox } from '#runtime';
import { storesFor, type Caller } from '../access/caller.js';
import { Problem, unavailable } from '../http/problem.js';
import { JobRunner } from '../jobs/job-runner.service.js';
import { JobsRepository, type Progress } from '../jobs/jobs.repository.js';
import { FASTEST_PACE, type JobView } from '../jobs/jobs.schemas.js';
import { awaitLog, restsForLog } from '../jobs/log-wait.repository.js';
import { waitUntil } from '../jobs/wait-until.js';
import { writeToKafka } from '../storage/availability.js';
import { SearchIndex } from '../storage/search-index.service.js';
import { Stores } from '../tenants/stores.service.js';
import { entitiesOf, keysOfFinds, keysOfIdentity, targetsIn, type Target } from './erasure-records.js';
import * as log from './erasure.repository.js';
import type { ErasureRequest } from './erasure.schemas.js';
import { eventsToRead } from './candidates.js';
import { searchOn, startSearch, type Finds, type Search } from './search.js';

const RECORDS_PER_PACK = 1000;
/** After this long, the job says what it is waiting for. */
const PATIENCE_MS = 30_000;

/** The first round erases what is logged. The second waits for what was still in Kafka then, and erases that. */
interface Position {
  search: Search;
  startedAt: number;
  firstRoundEndedAt?: number;
}

/** Finds what is stored of one customer. Audit erases it from the log, and the endpoints' owners end its deliveries. */
@Injectable()
export class Erasure {
  constructor(
    private readonly database: Database,
    private readonly producer: Producer,
    private readonly jobs: JobsRepository,
    private readonly stores: Stores,
    private readonly index: SearchIndex,
    private readonly key: ErasureKey,
    box: SecretBox,
    runner: JobRunner,
  ) {
    runner.define<ErasureWork, string>('erase', async (transaction, work, sealed, limit, jobId) => {
      // A job that version 0.1.0 began has a position of another form, and starts again.
      const position =
        typeof sealed === 'string' ? box.open<Position>(sealed) : { search: startSearch(), startedAt: Date.now() };
      const progress = await this.runChunk(transaction, work, position, limit, jobId);
      return { ...progress, position: progress.position && box.seal(progress.position) };
    });
  }

  async workFor(caller: Caller, request: ErasureRequest): Promise<ErasureWork> {
    if (request.store_id) await this.stores.get(caller, request.store_id);
    return { ...request, storeIds: storesFor(caller, request.store_id), unplaced: caller.storeIds === null };
  }

  async start(caller: Caller, request: ErasureRequest): Promise<JobView> {
    const work = await this.workFor(caller, request);
    const total = await eventsToRead({ database: this.database, index: this.index });
    return this.jobs.add(caller, { kind: 'erase', work, total, per_second: FASTEST_PACE });
  }

  private async runChunk(
    transaction: Queryable,
    work: ErasureWork,
    position: Position,
    limit: number,
    jobId: string,
  ): Promise<Progress<Position>> {
    const { search, startedAt, firstRoundEndedAt } = position;
    if (firstRoundEndedAt && (await restsForLog(transaction, jobId))) {
      if (Date.now() - firstRoundEndedAt < PATIENCE_MS) return { processed: 0, affected: 0, position };
      throw new Problem(503, 'unavailable', 'Ingest, fanout or audit has yet to handle events from before the erasure');
    }
    const { finds, next } = await searchOn({ database: transaction, index: this.index }, work, search, limit);
    const isTraced = search.at.stage === 'tracing' && next.at.stage !== 'tracing';
    const keys = isTraced ? keysOfIdentity(work, next.claims) : keysOfFinds(finds);
    await this.tellAudit(transaction, entitiesOf(keys, await this.key.keying(), startedAt));
    await this.erase(transaction, finds, jobId);

    const affected = finds.rejected.length + finds.theirs.length + finds.mentions.length;
    const progress = { processed: finds.read, affected };
    if (next.at.stage !== 'done') return { ...progress, position: { ...position, search: next } };
    if (firstRoundEndedAt) return { ...progress, position: null };
    await awaitLog(transaction, jobId);
    return { ...progress, position: { startedAt, search: startSearch(next), firstRoundEndedAt: Date.now() } };
  }

  private async erase(transaction: Queryable, finds: Finds, jobId: string): Promise<void> {
    // Committed first and by itself: if the chunk is tried again, its events are already empty and are not found.
    await this.command('erased', finds.theirs, jobId);
    await this.tellAudit(transaction, targetsIn(finds));
    // Until its event was empty, a delivery could still be replayed.
    await this.command('erased', finds.theirs, jobId);
    // A retry carries its own copy of the body through Kafka. A replay takes the one from the log.
    await this.command('replay', finds.mentions, jobId);
  }

  private async command(action: 'erased' | 'replay', events: readonly log.EventKey[], jobId: string): Promise<void> {
    if (events.length === 0) return;
    await this.database.transaction(async (own) => {
      const deliveries = await log.deliveriesOf(own, events);
      const chosen = action === 'replay' ? deliveries.filter(({ status }) => status === 'retrying') : deliveries;
      await issueCommands(own, action, chosen, jobId);
    });
  }

  /** Through Kafka, so that a database which is restored from before the erasure is told of it again. */
  private async tellAudit(database: Queryable, targets: readonly Target[]): Promise<void> {
    if (targets.length === 0) return;
    const request_id = randomUUID();
    const records = targets.map((target) => ({ ...target, request_id }));
    await writeToKafka(this.producer, () => {
      for (let at = 0; at < records.length; at += RECORDS_PER_PACK)
        void this.producer.send('attempts', { value: writeErasures(records.slice(at, at + RECORDS_PER_PACK)) });
    });
    const done = await waitUntil(async () => (await log.countErased(database, request_id)) === records.length);
    if (!done) throw unavailable('The audit service');
  }
}
