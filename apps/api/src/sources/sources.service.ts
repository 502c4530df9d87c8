import { randomBytes } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import { DEFAULT_STORE_ID, newId, SOURCE_OUTCOMES, sourceOptions, storesOfSource, type Source } from '#contracts';
import { ensureTopics, prefixed } from '#kafka';
import { CONFIG, describeError, within, type Config } from '#runtime';
import { Egress, parseTarget, FieldError } from '#webhook';
import { AccessRepository } from '../access/access.repository.js';
import { seesStore, type Caller } from '../access/caller.js';
import { runOrDefer } from '../changes/change-set.js';
import { repeats } from '../http/read-only-fields.js';
import { checkExpected, stamped } from '../http/expected.js';
import { shownTemplate } from '../http/masks.js';
import { badField, forbidden, Problem } from '../http/problem.js';
import { urlOf } from './connect/address.js';
import { canSync, changed } from './source-change.js';
import { healthOf, SourcesRepository, type StoredSource } from './sources.repository.js';
import type { NewSource, SourceChange, SourceView } from './sources.schemas.js';
import { SourceHealth } from './watch/health.service.js';

const TOPIC_DEADLINE_MS = 15_000;

@Injectable()
export class SourcesService {
  private readonly egress: Egress;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly sources: SourcesRepository,
    private readonly access: AccessRepository,
    private readonly health: SourceHealth,
  ) {
    this.egress = new Egress(config);
  }

  async create(caller: Caller, { platform, ...given }: NewSource): Promise<SourceView> {
    const { storeIds } = caller;
    const store_id = given.store_id ?? (storeIds?.length === 1 ? storeIds[0]! : DEFAULT_STORE_ID);
    const secret = given.secret ?? randomBytes(32).toString('hex');
    const blank: Source = {
      id: newId('src'),
      platform,
      store_id,
      options: sourceOptions.parse({}),
      secrets: { secret },
    };
    await this.sources.add(caller, await this.prepare(caller, blank, given));
    await runOrDefer(caller, 'afterCommit', () => this.health.refresh(blank.id));
    return { ...(await this.show(caller, blank.id)), secret };
  }

  async update(caller: Caller, id: string, change: SourceChange): Promise<SourceView> {
    const found = await this.sources.find(caller, id);
    const { expected, ...fields } = change;
    const view = this.view(found);
    checkExpected(view, expected, change);
    if (repeats(view, fields)) return view;
    await this.prepare(caller, found, change);
    await this.sources.change(caller, id, (locked) => {
      checkExpected(this.view(locked), change.expected, change);
      const source = changed(locked, change);
      return { ...source, secrets: stamped(locked.secrets, source.secrets) };
    });
    await runOrDefer(caller, 'afterCommit', () => this.health.refresh(id));
    return this.show(caller, id);
  }

  async show(caller: Caller, id: string): Promise<SourceView> {
    return this.view(await this.sources.find(caller, id));
  }

  view(source: StoredSource): SourceView {
    const { id, platform, store_id, secrets, activity } = source;
    const { queued, ...options } = source.options;
    const counters = SOURCE_OUTCOMES.map((outcome) => {
      const { count = 0, last_at, last_reason = null } = activity?.[outcome] ?? {};
      return [outcome, { count, last_at: last_at ? new Date(last_at).toISOString() : null, last_reason }] as const;
    });
    return {
      id,
      platform,
      store_id,
      ...options,
      uid: options.uid ?? null,
      ingest_url: options.ingest_url ?? null,
      url: urlOf(this.config, source),
      inbox_topic: options.inbox ? prefixed(this.config, `inbox.${id}`) : null,
      load_url: secrets.load_url ? shownTemplate(secrets.load_url) : null,
      credentials_type: secrets.credentials?.type ?? null,
      registered_shop_url: secrets.registration?.shop_url ?? null,
      secrets_changed_at: secrets.changed_at ?? null,
      secrets_error: source.unreadable ?? null,
      can_sync: canSync(source),
      health: healthOf(source),
      activity: Object.fromEntries(counters) as SourceView['activity'],
      created_at: source.created_at.toISOString(),
    };
  }

  /** Checks a change, and makes the topic that it needs. */
  private async prepare(caller: Caller, old: Source, change: SourceChange): Promise<Source> {
    if (change.api_url === '') throw badField('api_url', 'must be an address, or null');
    if (change.api_url?.includes('?')) throw badField('api_url', 'must have no query');
    if (change.api_url) await this.checkAddress(change.api_url, 'api_url');
    const source = changed(old, change);
    if (change.load_url) await this.checkAddress(change.load_url, 'load_url');

    for (const storeId of storesOfSource(source)) {
      const field = storeId === source.store_id ? 'store_id' : 'store_map';
      if (!seesStore(caller, storeId)) throw forbidden(`${field} may name only stores that your own key covers`);
      if (await this.access.firstMissing(caller, 'stores', [storeId]))
        throw badField(field, `names the store "${storeId}", which does not exist`);
    }
    if (change.inbox)
      await runOrDefer(caller, 'beforeCommit', () =>
        within(TOPIC_DEADLINE_MS, ensureTopics(this.config, [`inbox.${source.id}`])).catch((error: unknown) => {
          throw new Problem(503, 'unavailable', `Kafka did not make the source's inbox: ${describeError(error)}`);
        }),
      );
    return source;
  }

  private async checkAddress(address: string, field: string): Promise<void> {
    try {
      const { dial, auth } = parseTarget(address, field);
      if (auth) throw badField(field, 'must hold no user or password; give credentials');
      await this.egress.check(dial, field);
    } catch (error) {
      throw error instanceof FieldError ? badField(field, error.message) : error;
    }
  }
}
