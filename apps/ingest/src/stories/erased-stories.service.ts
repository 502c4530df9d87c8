import { Inject, Injectable } from '@nestjs/common';
import { erasedDigestsOf, isOlderThanErasure, linksOf, ownerKeysOf, plainId, type Source } from '#contracts';
import { Database, ErasureKey, StoredOffsets, type Keying } from '#database';
import { readGroupOffsets } from '#kafka';
import { CONFIG, type Config } from '#runtime';
import type { Observation } from '#shops';
import { StoriesRepository, type ErasedEntity } from './stories.repository.js';
import type { Story } from './story.js';

/** The digests under which an erasure would have remembered the entity itself, and its customer. */
function digestsOf(source: Source, { kind, id, storeId, data }: Observation, keyed: Keying) {
  const digests = (key: string) => erasedDigestsOf(key, storeId ?? source.store_id, source.id).map(keyed);
  return {
    own: digests(`${kind}/${plainId(id) ?? id}`),
    customer: ownerKeysOf(linksOf(kind, id, data)).flatMap(digests),
  };
}

/** Recognises the orders and customers that were erased on request, whose data their shop may still send. */
@Injectable()
export class ErasedStories {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly database: Database,
    private readonly key: ErasureKey,
    private readonly repository: StoriesRepository,
  ) {}

  /** Sets `erased`. What a customer orders after their erasure is new, and is not erased. */
  async mark(stories: readonly Story[]): Promise<void> {
    const personal = stories.filter(({ entity }) => /^(order|customer)\//.test(entity));
    if (personal.length === 0) return;
    if (personal.some(({ observations }) => observations.some(({ seen }) => seen.sync))) await this.refuseRestored();
    if (!(await this.repository.hasErased())) return;

    const keyed = await this.key.keying();
    const asked = personal.flatMap((story) =>
      story.observations.map(({ seen }) => ({ story, seen, ...digestsOf(story.source, seen, keyed) })),
    );
    const erased = await this.repository.erased(asked.flatMap(({ own, customer }) => [...own, ...customer]));
    for (const { story, seen, own, customer } of asked) {
      const { id } = story.source;
      const createdAt = seen.state?.createdAt;
      const found = (digests: string[]) =>
        digests.flatMap((digest) => erased.get(digest) ?? []).filter(({ sourceId }) => !sourceId || sourceId === id);
      const isOlder = ({ erasedAt }: ErasedEntity, unknown: boolean) =>
        createdAt === undefined ? unknown : isOlderThanErasure(createdAt, erasedAt);
      // An entity that was made after the erasure only shares its id with the erased one, which was of an earlier shop.
      story.erased ||=
        found(own).some((one) => one.sourceId === id || isOlder(one, true)) ||
        found(customer).some((one) => isOlder(one, seen.sync !== undefined));
    }
  }

  /** A restored database lacks the erasures since its backup, until audit has read them again. */
  private async refuseRestored(): Promise<void> {
    const commits = (await readGroupOffsets(this.config, 'audit', 'attempts')) ?? [];
    for (const stored of await new StoredOffsets(this.database, 'audit').load()) {
      const { low = 0, high = 0, committed = 0 } = commits.find((one) => one.partition === stored.partition) ?? {};
      if (Math.max(low, stored.offset) < Math.min(committed, high))
        throw new Error('the database is older than Kafka; syncs wait until the log has caught up');
    }
  }
}
