import { Inject, Injectable } from '@nestjs/common';
import { SOURCE_HEADER, storesOfSource, type Dto, type Source } from '#contracts';
import { Producer } from '#kafka';
import { CONFIG, type Config } from '#runtime';
import {
  dataOf,
  dtoOf,
  keyFor,
  MessageFault,
  missingEvents,
  Shops,
  storeFor,
  viewsOf,
  type Entity,
  type SyncedKind,
} from '#shops';
import { HistoryRepository } from './history.repository.js';
import type { Sync } from './syncs.repository.js';

const DAY_MS = 86_400_000;
/** A scheduled sync leaves changes this young to their webhooks, and to its next run. */
export const SETTLE_MS = 60_000;

/** Does one page of a sync. */
@Injectable()
export class Reconciler {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly shops: Shops,
    private readonly history: HistoryRepository,
    private readonly producer: Producer,
  ) {}

  /** Gives the sync as it stands once the page's events are in Kafka. Doing a page twice makes the same event ids. */
  async step(source: Source, before: Sync): Promise<Sync> {
    const sync = { ...before };
    const kind = sync.kind!;
    const skip = (error: unknown) => {
      if (!(error instanceof MessageFault)) throw error;
      sync.skipped++;
      sync.error = error.message;
    };

    const page = await this.shops.clientOf(source).page(kind, sync.since, sync.cursor ?? undefined);
    const found: { entity: Entity; dto: Dto<SyncedKind> }[] = [];
    for (const entity of page.entities) {
      try {
        const dto = dtoOf(source, kind, entity);
        const changed = new Date(dto.updated_at ?? dto.created_at ?? sync.since);
        // WooCommerce cannot filter customers by time.
        const isOlder = kind === 'customer' && changed < sync.since;
        if (!isOlder && !(sync.scheduled && Date.now() - changed.getTime() < SETTLE_MS)) found.push({ entity, dto });
      } catch (error) {
        skip(error);
      }
    }

    const ids = found.map(({ dto }) => dto.id);
    const history = await this.history.of({ id: source.id, stores: storesOfSource(source) }, kind, ids);
    const range = { since: sync.since, logStart: new Date(Date.now() - this.config.retentionDays * DAY_MS) };
    for (const { entity, dto } of found) {
      const logged = history.get(dto.id);
      // What was erased on request must not come back by itself.
      const missing = logged?.erased ? [] : missingEvents(source, kind, dto, logged, range);
      if (missing.length > 0) {
        const count = await this.publish(source, kind, entity, missing).catch(skip);
        sync.published += count ?? 0;
      }
    }
    await this.producer.flushed();

    sync.checked += page.entities.length;
    sync.cursor = page.next ?? null;
    sync.remaining = page.next && page.remaining !== undefined ? page.remaining - page.entities.length : null;
    if (!page.next) sync.kind = sync.kinds[sync.kinds.indexOf(kind) + 1] ?? null;
    if (!sync.kind) sync.status = 'done';
    return sync;
  }

  /** Through the inbox, so that ingest stays the one way onto the domain topics. Gives the number of events. */
  private async publish(source: Source, kind: SyncedKind, listed: Entity, missing: { type: string; key: string }[]) {
    const client = this.shops.clientOf(source);
    const located = await client.locate(kind, listed);
    const store_id = storeFor(source, viewsOf(source, kind, located));
    if (store_id === null) return 0;
    const entity = await client.complete(kind, located);
    const dto = dtoOf(source, kind, entity);
    const data = dataOf(source, kind, entity, dto);
    for (const { type, key } of missing) {
      const head = {
        type,
        store_id,
        idempotency_key: keyFor(source, key),
        entity_id: dto.id,
        created_at: dto.updated_at,
      };
      void this.producer.send('inbox', {
        key: `${source.id}/${kind}/${dto.id}`,
        value: Buffer.from(`${JSON.stringify(head).slice(0, -1)},"data":${data}}`),
        headers: { [SOURCE_HEADER]: source.id },
      });
    }
    return missing.length;
  }
}
