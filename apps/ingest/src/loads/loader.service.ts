import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Source } from '#contracts';
import { Producer } from '#kafka';
import { CONFIG, VERSION, type Config } from '#runtime';
import { canLoad, MessageFault, observeEntity, observeId, observeTrashed, ShopError, Shops } from '#shops';
import type { Entity, LoadRequest, Observation, ObservationRecord, SyncedKind } from '#shops';
import { Rejections } from '../events/rejections.service.js';
import { Activity } from '../sources/activity.service.js';
import { SourceIntake } from '../sources/source-intake.service.js';
import { LoadsRepository, type Load } from './loads.repository.js';
import { rejectedLoadOf } from './rejected-load.js';

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 10_000;
/** A Magento observer may send its message before its transaction commits, so a missing entity gets about 6 s to appear. */
const TRIES_IF_MISSING = 6;
/** About half a minute. */
const TRIES_IF_FAILING = 9;
/** How long a message that can be told as it came waits for the details that it lacks. */
const DETAILS_MS = 60_000;

export const backoffMs = (failures: number): number => Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (failures - 1));

/** Asks the shop for one entity, and passes the answer on as observations. */
@Injectable()
export class Loader implements OnApplicationShutdown {
  private readonly shops: Shops;

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly repository: LoadsRepository,
    private readonly intake: SourceIntake,
    private readonly rejections: Rejections,
    private readonly activity: Activity,
    private readonly producer: Producer,
  ) {
    this.shops = new Shops({ ...config, userAgent: `Cartwire/${VERSION}` });
  }

  onApplicationShutdown(): Promise<void> {
    return this.shops.close();
  }

  /**
   * Gives false if the shop is down. That does not count as a try, so a load is rejected only once a working shop has
   * failed to give the entity.
   */
  async run(source: Source, load: Load, signal: AbortSignal): Promise<boolean> {
    const outcome = await this.ask(source, load).catch(async (error: unknown) => {
      if (error instanceof ShopError || error instanceof MessageFault) return error;
      // It may be this entity's answer that an adapter trips over, so the source's other loads go first.
      await this.repository.defer(source.id, load, load.tries, LONGEST_WAIT_MS);
      throw error;
    });
    signal.throwIfAborted();
    if (Array.isArray(outcome)) this.intake.enqueue(source, outcome);
    else if (!isTransient(outcome) && asSent(load)) this.intake.enqueue(source, asSent(load)!);
    else if (outcome instanceof MessageFault) this.reject(source, load, outcome);
    else {
      const reason = outcome?.message ?? `The shop has no ${load.entity.replace('/', ' ')}`;
      this.activity.add(source.id, 'failed_loads', 1, reason);
      // A wrong address answers 404 to everything, so a missing entity proves nothing either until the shop is seen to work.
      const isDown = outcome?.isBusy || !(await this.works(source));
      const tries = load.tries + (isDown ? 0 : 1);
      if (tries < (outcome ? TRIES_IF_FAILING : TRIES_IF_MISSING)) {
        await this.repository.defer(source.id, load, tries, backoffMs(Math.max(1, tries)));
        return !isDown;
      }
      this.reject(source, load, new MessageFault(outcome ? 'load_failed' : 'not_found', reason));
    }
    await this.producer.flushed();
    await this.repository.remove(load);
    return true;
  }

  /** Undefined if the shop lacks an entity that it should have. */
  private async ask(source: Source, load: Load): Promise<ObservationRecord[] | undefined> {
    const requests = merged(load.requests);
    const { reference } = requests[0]!;
    if (!canLoad(source) || requests.every(({ deleted, unconfirmed }) => deleted && !unconfirmed))
      return asSent(load) ?? requests.flatMap((request) => observeId(source, request) ?? []);

    const sent = asSent(load);
    if (sent && Date.now() - sent[0]!.readAt > DETAILS_MS) return sent;

    const client = this.shops.clientOf(source);
    if (reference.kind === 'part') {
      const owners = await client.resolve(reference.part, reference.id);
      return owners.flatMap((owner) => requests.map((one) => ({ ...one, reference: owner, inferred: true as const })));
    }

    const readAt = Date.now();
    const found = await client.load(reference.kind, reference.id);
    if (found?.partial || (sent && !found)) return sent ?? [];
    const entity = found && !found.trashed ? await client.locate(reference.kind, found) : undefined;
    const isExpected = requests.some(({ deleted }) => deleted) || requests.every(({ inferred }) => inferred);
    if (!found && !isExpected && !(await this.repository.isToldDeleted(source.id, load))) return undefined;
    return requests.flatMap((request): ObservationRecord | [] => {
      if (request.deleted && found?.trashed) return observeTrashed(source, request, found) ?? [];
      if (request.deleted && !(request.unconfirmed && entity)) return observeId(source, request) ?? [];
      return entity ? this.observe(source, reference.kind, entity, { ...request, readAt }) : [];
    });
  }

  private observe(source: Source, kind: SyncedKind, entity: Entity, request: LoadRequest): ObservationRecord | [] {
    const { form, reference, views, deleted, unconfirmed, inferred, asSent, ...context } = request;
    const seen = observeEntity(source, kind, entity, context, views);
    if (!seen) this.activity.add(source.id, 'dropped', 1);
    // An API that answers from a replica may be behind its own webhook.
    if (asSent && (seen?.state?.time ?? 0) < (asSent.state?.time ?? 0))
      return { ...asSent, evidence: context.evidence };
    return seen ? { ...seen, loaded: true } : [];
  }

  private works(source: Source): Promise<boolean> {
    return this.shops
      .clientOf(source)
      .probe()
      .then(
        () => true,
        () => false,
      );
  }

  /** A deletion needs no load, nor does a message that can be told as it came, so they are not rejected with one. */
  private reject(source: Source, load: Load, fault: MessageFault): void {
    for (const request of merged(load.requests)) {
      const deletion =
        request.deleted && !request.unconfirmed && fault.code !== 'unmapped_view' && observeId(source, request);
      const known = deletion || request.asSent;
      if (known) this.intake.enqueue(source, [known]);
      else this.rejections.add(fault, rejectedLoadOf(request), source);
    }
  }
}

/** The waiting messages as they came, if any can be told that way. The others are reloads, which add nothing. */
function asSent({ requests }: Load): Observation[] | undefined {
  const sent = requests.flatMap((request) => request.asSent ?? []);
  return sent.length > 0 && requests.every(({ asSent, inferred }) => asSent ?? inferred) ? sent : undefined;
}

/** Whether the same request may well succeed in a moment. */
const isTransient = (outcome: ShopError | MessageFault | undefined): boolean =>
  outcome instanceof ShopError && (outcome.isBusy || (outcome.status ?? 500) >= 500);

/** Mentions that follow each other share one observation, with all their evidence. */
function merged(requests: LoadRequest[]): LoadRequest[] {
  const kept: LoadRequest[] = [];
  for (const request of requests) {
    const last = kept.at(-1);
    if (!last || last.deleted || request.deleted || last.ownType) kept.push(request);
    else
      kept[kept.length - 1] = {
        ...request,
        evidence: [...new Set([...last.evidence, ...request.evidence])],
        views: request.views ?? last.views,
        asSent: request.asSent ?? last.asSent,
        inferred: last.inferred && request.inferred,
      };
  }
  return kept;
}
