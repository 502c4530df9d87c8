import { LRUCache } from 'lru-cache';
import { blanked, ERASED_MEMBER, kindOf, mentionIn, readEnvelope, spanOf, writeEnvelope } from '#contracts';
import type { EnvelopeHead, ErasedAt, Source } from '#contracts';

/** How long one load serves further endpoints and events. */
const SHARED_MS = 2000;
const SHARED_LOADS = 200;
const OBJECT = ['object'];

interface ShopLoader {
  /** An event's `data` as JSON text, or undefined if there is nothing to load. Rejects if the shop is down. */
  latest(source: Source, head: EnvelopeHead, entityId: string): Promise<string | undefined>;
}

export interface Erasures {
  catchUpIfPossible(): Promise<void>;
  in(storeId: string, sourceId: string): ErasedAt;
}

/** Replaces an event's `data.object` by what its shop holds now, without the addresses that an erasure has blanked in it. */
export class LatestObjects {
  private readonly loads = new LRUCache<string, { startedAt: number; data: Promise<string | undefined> }>({
    max: SHARED_LOADS,
    ttl: SHARED_MS,
  });

  constructor(
    private readonly shops: ShopLoader,
    private readonly erased: Erasures,
  ) {}

  /** `body` itself if the object is gone, erased or cannot be loaded from this source. `acceptedAt` is in milliseconds. */
  async refresh(source: Source, event: { entityId: string; acceptedAt: number; body: Buffer }): Promise<Buffer> {
    const { head, data } = readEnvelope(event.body);
    const published = data.toString();
    const old = spanOf(published, OBJECT);
    if (!old || head.type.endsWith('.deleted') || spanOf(published, [ERASED_MEMBER])) return event.body;

    const key = `${source.id}/${kindOf(head.type)}/${head.schema_version}/${event.entityId}`;
    let load = this.loads.get(key);
    // A load from before the event may not show the change that the event tells of.
    if (!load || load.startedAt <= event.acceptedAt) {
      load = { startedAt: Date.now(), data: this.shops.latest(source, head, event.entityId) };
      this.loads.set(key, load);
      load.data.catch(() => this.loads.delete(key));
    }
    const loaded = await load.data;
    const fresh = loaded && spanOf(loaded, OBJECT);
    if (!fresh) return event.body;
    const object = loaded.slice(fresh.start, fresh.end);
    const renewed = published.slice(0, old.start) + object + published.slice(old.end);
    await this.erased.catchUpIfPossible();
    const erasedAt = this.erased.in(head.store_id, source.id);
    const isMention = mentionIn({ type: head.type, entityId: event.entityId, data: renewed }, erasedAt);
    return writeEnvelope(head, isMention ? blanked(renewed, erasedAt) : renewed);
  }
}
