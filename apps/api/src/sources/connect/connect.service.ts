import { Inject, Injectable } from '@nestjs/common';
import { zipSync } from 'fflate';
import type { Source } from '#contracts';
import { CONFIG, describeError, log, within, type Config } from '#runtime';
import { ADAPTERS, canLoad, hasApi, Shops, type Kit } from '#shops';
import type { Caller } from '../../access/caller.js';
import { runOrDefer } from '../../changes/change-set.js';
import { Changes } from '../../changes/changes.service.js';
import { badField, conflict, notFound } from '../../http/problem.js';
import { SourcesRepository } from '../sources.repository.js';
import type { ConnectionView, SourceChange, SourceView } from '../sources.schemas.js';
import { SourcesService } from '../sources.service.js';
import { Checker } from '../watch/checker.service.js';
import { describeMissing, type Report } from '../watch/findings.js';
import { SourceHealth } from '../watch/health.service.js';
import { WatchLeases } from '../watch/leases.service.js';
import { WatchRepository } from '../watch/watch.repository.js';
import { addressProblem, targetUrlOf, urlOf } from './address.js';
import type { ConnectRequest, ConnectView } from './connect.schemas.js';

/** How long an answer waits for a shop to drop its webhooks. The request itself goes on. */
const UNSUBSCRIBE_MS = 5000;

function outcomeOf({ failure, missing, webhooks }: Report) {
  const errors = [failure?.message, missing.length > 0 && describeMissing(missing), ...(webhooks?.problems ?? [])];
  const error = errors.filter(Boolean).join(' ') || null;
  const missing_permissions = missing.map(({ name, neededFor }) => ({ name, needed_for: neededFor }));
  return { ok: error === null, error, missing_permissions };
}

/** All that a user can ask for that reaches into the shop. */
@Injectable()
export class Connections {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly sources: SourcesRepository,
    private readonly service: SourcesService,
    private readonly checker: Checker,
    private readonly leases: WatchLeases,
    private readonly watches: WatchRepository,
    private readonly health: SourceHealth,
    private readonly shops: Shops,
    private readonly changes: Changes,
  ) {}

  async connect(caller: Caller, id: string, { ingest_url }: ConnectRequest): Promise<ConnectView> {
    if (ingest_url !== undefined) await this.service.update(caller, id, { ingest_url });
    const source = await this.sources.find(caller, id);
    if (source.unreadable) throw conflict(source.unreadable);
    if (!ADAPTERS[source.platform].kit && !hasApi(source))
      throw conflict("Cartwire makes the webhooks through the shop's API, so the source needs api_url and credentials");
    const problem = addressProblem(this.config, source);
    if (problem) throw badField('ingest_url', `must be the address at which the shop reaches ingest, as ${problem}`);

    await this.changes.announce(caller);
    const report = await this.checkNow(id, { connect: true });
    const kit = this.kitOf(source);
    // An app that was uninstalled has taken its credentials with it. Installing the kit brings new ones.
    const kitMendsFailure = report.failure !== undefined && source.secrets.awaits_handshake;
    return {
      ...outcomeOf(kitMendsFailure ? { missing: [] } : report),
      url: urlOf(this.config, source),
      webhooks: report.webhooks ?? null,
      kit: kit ? { filename: kit.filename, path: `/v1/sources/${id}/kit`, steps: kit.steps } : null,
      health: (await this.service.show(caller, id)).health,
    };
  }

  async zip(caller: Caller, id: string): Promise<{ filename: string; bytes: Buffer }> {
    const source = await this.sources.find(caller, id);
    const problem = source.unreadable ?? addressProblem(this.config, source);
    if (problem) throw conflict(`Connect the source first: ${problem}`);
    const kit = this.kitOf(source);
    if (!kit) throw conflict(`A ${source.platform} shop needs nothing installed`);
    const files = Object.entries(kit.files).map(([path, content]) => [path, Buffer.from(content)] as const);
    return { filename: kit.filename, bytes: Buffer.from(zipSync(Object.fromEntries(files))) };
  }

  async test(caller: Caller, id: string): Promise<ConnectionView> {
    const source = await this.sources.find(caller, id);
    if (!canLoad(source)) throw conflict('The source has neither api_url with credentials nor load_url');
    const startedAt = Date.now();
    return { ...outcomeOf(await this.checker.test(source)), latency_ms: Date.now() - startedAt };
  }

  async check(caller: Caller, id: string): Promise<SourceView> {
    await this.sources.find(caller, id);
    await this.changes.announce(caller);
    await this.checkNow(id, { connect: false });
    return this.service.show(caller, id);
  }

  /** The next check, which a change brings on at once, makes the webhooks that the new settings need. */
  async update(caller: Caller, id: string, change: SourceChange): Promise<SourceView> {
    const old = await this.sources.find(caller, id);
    const view = await this.service.update(caller, id, change);
    if (view.api_url && view.api_url !== old.options.api_url)
      await runOrDefer(caller, 'afterCommit', () => this.unsubscribe(old));
    return view;
  }

  async remove(caller: Caller, id: string): Promise<void> {
    const source = await this.sources.find(caller, id);
    await this.sources.remove(caller, source.id);
    await runOrDefer(caller, 'afterCommit', () => this.unsubscribe(source));
  }

  private async checkNow(id: string, options: { connect: boolean }): Promise<Report> {
    await this.health.refresh(id);
    const report = await this.leases.take(id, (watch) => {
      if (watch.deleted) throw notFound('source', id);
      return this.checker.check(watch, options);
    });
    await this.health.refresh(id);
    return report;
  }

  private kitOf(source: Source): Kit | undefined {
    return ADAPTERS[source.platform].kit?.(source, { url: urlOf(this.config, source), secret: source.secrets.secret });
  }

  /** A shop that is down keeps its webhooks, and must not keep the user from going on. */
  private async unsubscribe(source: Source): Promise<void> {
    const client = this.shops.clientOf(source);
    if (!client.subscribes) return;
    const removing = this.leases.take(source.id, async (watch) => {
      if (!watch.subscribed_url) return;
      // A check may have made the new webhooks already, and in the same shop if only its address has changed.
      await this.watches.renewWebhooks(watch);
      // A move that broke off has left webhooks to both addresses.
      for (const url of new Set([watch.subscribed_url, targetUrlOf(this.config, source) ?? watch.subscribed_url]))
        await client.unsubscribe({ url, secret: source.secrets.secret });
    });
    await within(UNSUBSCRIBE_MS, removing).catch((error: unknown) =>
      log.warn({ source_id: source.id, error: describeError(error) }, 'the shop may still have its webhooks'),
    );
  }
}
