import { Injectable } from '@nestjs/common';
import type { Source } from '#contracts';
import { idOf, MessageFault, ShopError, Shops, type Entity, type Page, type SyncedKind } from '#shops';
import { KnownEntities } from './known-entities.repository.js';
import type { Round } from './plan.js';

/** Before any shop, and within what every shop's database takes for a time. */
const EVER = new Date('1980-01-01T00:00:00Z');

const CONTROLS_ASKED = 3;

/** The shop answers, but shows too little to believe that entities are deleted. Asking again soon would not help. */
export class UnprovenDeletions extends Error {}

export interface SyncPage extends Page {
  deleted: string[];
  /** Why single entities could not be asked for. */
  failures: Error[];
}

/** Asks the shop for the next page of a round. */
@Injectable()
export class PageReader {
  constructor(
    private readonly shops: Shops,
    private readonly known: KnownEntities,
  ) {}

  async read(source: Source, round: Round, since: Date): Promise<SyncPage> {
    const { over, kind, cursor } = round.passes[0]!;
    const client = this.shops.clientOf(source);
    const empty = { entities: [], deleted: [], failures: [] };
    if (over === 'changes' || over === 'all')
      return { ...empty, ...(await client.page(kind, over === 'all' ? EVER : since, cursor)) };
    if (!client.loadsMany) return empty;

    const { ids, next } = await (over === 'recent'
      ? this.known.recentOrders(source.id, round.startedAt, cursor)
      : this.known.page(source.id, kind, round.startedAt, cursor));
    const page: SyncPage = { ...empty, next };
    if (ids.length === 0) return page;
    let isSpoiled = false;
    try {
      page.entities = await client.loadMany(kind, ids);
    } catch (error) {
      // A kind that is refused whole fails in its list.
      if (error instanceof ShopError && error.status === 403) return page;
      // One entity that the shop fails on spoils the request for all. Asked for singly, the others still come.
      if (!(error instanceof ShopError && error.status === 500)) throw error;
      isSpoiled = true;
    }
    const listed = new Set(page.entities.map((entity) => idOf(source, kind, entity)));
    const unlisted = ids.filter((id) => !listed.has(id));
    if (unlisted.length === 0) return page;
    const mayHide = await client.mayHide(kind);
    if (isSpoiled || !mayHide) await this.askSingly(source, kind, unlisted, page);
    if (mayHide) return { ...page, deleted: [] };
    if (page.deleted.length > 0) await this.confirm(source, kind, round, page);
    return page;
  }

  private async askSingly(source: Source, kind: SyncedKind, ids: string[], page: SyncPage): Promise<void> {
    const outcomes = await Promise.allSettled(ids.map((id) => this.find(source, kind, id)));
    outcomes.forEach((outcome, place) => {
      if (outcome.status === 'rejected') page.failures.push(outcome.reason as Error);
      else if (outcome.value) page.entities.push(outcome.value);
      else page.deleted.push(ids[place]!);
    });
  }

  /**
   * A wrong address, a lost permission and an empty index look just like a deletion. So an entity that the shop lacks
   * counts as deleted only if the shop then shows another that we know, in answer to the same question.
   */
  private async confirm(source: Source, kind: SyncedKind, round: Round, page: SyncPage): Promise<void> {
    const client = this.shops.clientOf(source);
    const idsOf = (entities: Entity[]) => entities.flatMap((entity) => idOf(source, kind, entity) ?? []);
    const showsOneOf = async (ids: string[]) => {
      for (const id of ids.slice(0, CONTROLS_ASKED))
        if (await this.find(source, kind, id).catch(unlessBusy)) return true;
      return false;
    };
    const facts = { missing: page.deleted, shown: idsOf(page.entities), readSince: round.startedAt };
    const controlIds = await this.known.controlIds(source.id, kind, facts);
    if (await showsOneOf(controlIds)) return;
    // The first may be deleted too. One list shows which of the others are worth asking for.
    const others = controlIds.slice(CONTROLS_ASKED);
    const left = others.length > 0 ? idsOf((await client.loadMany(kind, others).catch(unlessBusy)) ?? []) : [];
    if (await showsOneOf(left.filter((id) => others.includes(id)))) return;
    await client.probe();
    if (controlIds.length === 0 && page.deleted.length === 1) return;
    throw new UnprovenDeletions(
      `The shop lacks ${kind} ${page.deleted[0]}, and also the other known ${kind}s that it was asked for, so no ` +
        'deletion is told. Check api_url and the permissions.',
    );
  }

  private async find(source: Source, kind: SyncedKind, id: string): Promise<Entity | undefined> {
    const entity = await this.shops.clientOf(source).loadFromApi(kind, id);
    return entity?.trashed ? undefined : entity;
  }
}

/** Whether an error may be one entity's own, as opposed to the shop's or ours. */
export const isOfEntity = (error: unknown): boolean =>
  error instanceof MessageFault || (error instanceof ShopError && !error.isBusy);

function unlessBusy(error: unknown): undefined {
  if (!isOfEntity(error)) throw error;
  return undefined;
}
