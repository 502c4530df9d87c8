import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Source } from '#contracts';
import { Pacer, Producer } from '#kafka';
import { ADAPTERS, idOf, observeEntity, observeId, ShopError, Shops, writeObservation } from '#shops';
import type { Entity, LoadRequest, Observation, ObservationRecord, SyncedKind } from '#shops';
import { KnownEntities } from './known-entities.repository.js';
import { isOfEntity, PageReader } from './page-reader.service.js';
import { advanced, roundOf, startOfPass, type Pass } from './plan.js';
import { SyncsRepository, type Sync } from './syncs.repository.js';
import type { Turn } from './turn.js';

const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 1000;
/** A page that is not told by then may have been lost with its topic, so it is read again. */
const PAGE_DEADLINE_MS = 300_000;
/** Shops send webhooks from a queue that runs every minute or so. A younger change may still be on its way. */
const WEBHOOK_DELAY_MS = 300_000;

/** What the observations of one page have in common. Times are in milliseconds. */
interface PageContext {
  source: Source;
  sync: Sync;
  pass: Pass;
  readAt: number;
  /** A webhook should have brought the changes that the shop dates before this. */
  overdueBefore: number;
}

/** Does one page of a sync. Its entities become observations like any other, and ingest decides what is news. */
@Injectable()
export class Reconciler {
  constructor(
    private readonly shops: Shops,
    private readonly reader: PageReader,
    private readonly known: KnownEntities,
    private readonly syncs: SyncsRepository,
    private readonly producer: Producer,
    private readonly pacer: Pacer,
  ) {}

  /** Gives the sync as it stands once the page is told, so a sync goes no faster than ingest does. */
  async syncPage(source: Source, before: Sync, turn: Turn, signal: AbortSignal): Promise<Sync> {
    const sync = { ...before };
    const round = roundOf(sync.plan)!;
    const pass = round.passes[0]!;
    const readAt = Date.now();
    turn.waitFor('shop');
    const page = await this.reader.read(source, round, startOfPass(sync.plan, sync.since));
    const context = { source, sync, pass, readAt, overdueBefore: await this.overdueBefore(source, sync, pass, readAt) };

    const { failures } = page;
    const observed = page.entities.map((entity) =>
      this.observe(context, entity).catch((error: Error) => {
        failures.push(error);
        return retryOf(context, entity);
      }),
    );
    const records = [...(await Promise.all(observed)).flat(), ...page.deleted.flatMap((id) => deletionOf(context, id))];
    await this.throwUnlessOfEntities(source, failures);
    turn.waitFor('pipeline');
    if (records.length > 0) {
      sync.told_pages++;
      await this.tell(source, sync.id, sync.told_pages, records, signal);
    }

    sync.skipped += failures.length;
    sync.error = failures.at(-1)?.message ?? sync.error;
    sync.checked += page.entities.length + page.deleted.length;
    sync.remaining = page.next ? remainingAfter(page.remaining ?? sync.remaining, page.entities.length) : null;
    sync.plan = advanced(sync.plan, page.next);
    return sync;
  }

  private async overdueBefore(source: Source, sync: Sync, { kind }: Pass, readAt: number): Promise<number> {
    if (!sync.scheduled || ADAPTERS[source.platform].unannouncedKinds?.includes(kind)) return -Infinity;
    const time = sync.gap ? sync.started_at.getTime() : readAt - WEBHOOK_DELAY_MS;
    return (await this.known.hasWaitingLoads(source.id, time)) ? -Infinity : time;
  }

  private async observe(context: PageContext, listed: Entity): Promise<ObservationRecord[]> {
    const { source, sync, pass, readAt } = context;
    const client = this.shops.clientOf(source);
    const entity = await client.locate(pass.kind, await client.complete(pass.kind, listed));
    const placesOf = (ids: string[]) => this.known.placesOf(source.id, ids);
    const levels = pass.kind === 'product' ? await client.stockOf(entity, placesOf) : [];
    const origin = { key: sync.id, evidence: [], readAt };
    return [
      observeEntity(source, pass.kind, entity, origin),
      ...levels.map((level) => observeEntity(source, 'inventory', level, origin)),
    ].flatMap((seen) => (seen ? withSyncMarks(context, seen) : []));
  }

  /** Throws unless each failure is its entity's own. One bad entity is skipped, but a shop that is down fails the page. */
  private async throwUnlessOfEntities(source: Source, failures: Error[]): Promise<void> {
    for (const failure of failures) if (!isOfEntity(failure)) throw failure;
    if (failures.some((failure) => failure instanceof ShopError)) await this.shops.clientOf(source).probe();
  }

  private async tell(source: Source, syncId: string, page: number, records: ObservationRecord[], signal: AbortSignal) {
    await this.pacer.admit(records.length);
    for (const record of [...records, { form: 'page_end' as const, syncId, page }])
      void this.producer.send('observations', { key: source.id, value: writeObservation(record) });
    await this.producer.flushed();
    const waiting = AbortSignal.any([signal, AbortSignal.timeout(PAGE_DEADLINE_MS)]);
    for (let ms = FIRST_POLL_MS; await this.syncs.awaitsPage(syncId, page); ms *= 1.5)
      await sleep(Math.min(ms, LONGEST_POLL_MS), undefined, { signal: waiting });
  }
}

const remainingAfter = (remaining: number | null, done: number): number | null =>
  remaining === null ? null : Math.max(0, remaining - done);

function withSyncMarks({ sync, pass, overdueBefore }: PageContext, seen: Observation): Observation {
  const time = seen.state?.time ?? -Infinity;
  const newsSince = Math.min(sync.since.getTime(), sync.synced_from.getTime());
  // Shops cut their times to the second.
  const isOld = time < newsSince - (newsSince % 1000);
  const isListedAsChanged = pass.over === 'changes' && seen.kind === pass.kind;
  return {
    ...seen,
    loaded: true,
    sync: {
      id: sync.id,
      since: sync.since.getTime(),
      old: (isOld && !isListedAsChanged) || undefined,
      overdue: (!isOld && time < overdueBefore) || undefined,
    },
  };
}

const requestFor = ({ sync, readAt }: PageContext, kind: SyncedKind, id: string): LoadRequest => ({
  form: 'load',
  reference: { kind, id },
  key: sync.id,
  evidence: [],
  readAt,
});

function deletionOf(context: PageContext, id: string): Observation | [] {
  const { source, sync, pass } = context;
  const seen = observeId(source, { ...requestFor(context, pass.kind, id), deleted: true });
  return seen ? { ...seen, sync: { id: sync.id, since: sync.since.getTime() } } : [];
}

/** No later scheduled sync lists this change again. A load tries for longer, and is kept as rejected if it fails. */
function retryOf(context: PageContext, entity: Entity): ObservationRecord[] {
  const { source, sync, pass } = context;
  const id = sync.scheduled && pass.over === 'changes' ? idOf(source, pass.kind, entity) : undefined;
  return id === undefined ? [] : [{ ...requestFor(context, pass.kind, id), inferred: true }];
}
