import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config } from '#runtime';
import { Shops, type Subscriptions, type WebhookTarget } from '#shops';
import { waitUntil } from '../../jobs/wait-until.js';
import { targetUrlOf } from '../connect/address.js';
import { hasWebhooks } from './findings.js';
import { GapsRepository } from './gaps.repository.js';
import { WatchRepository, type Watch } from './watch.repository.js';

/** The shop has sent its ping by the time that it answers. This is for ingest to save the count. */
const PING_WAIT_MS = 5000;
const PING_POLL_MS = 100;

/** Keeps a shop's webhooks in step with its source, and notes each time in which messages may have been lost. */
@Injectable()
export class Subscriber {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly watches: WatchRepository,
    private readonly gaps: GapsRepository,
    private readonly shops: Shops,
  ) {}

  /** With `connect`, webhooks are made even in a shop that has none. Undefined where they cannot be looked at. */
  async mend(watch: Watch, connect: boolean): Promise<Subscriptions | undefined> {
    const { subscribed_url: oldUrl, source } = watch;
    const client = this.shops.clientOf(source);
    const url = targetUrlOf(this.config, source) ?? oldUrl;
    if (!url || !client.subscribes) return undefined;
    const target = { url, secret: source.secrets.secret };
    const formerUrl = oldUrl !== null && oldUrl !== url ? oldUrl : undefined;
    const renews = formerUrl !== undefined || (oldUrl !== null && watch.renewals > 0);

    // Noted first, so that webhooks of an attempt that breaks off are still completed, or removed with the source.
    if (connect && !oldUrl) await this.watches.subscribed(watch, url);
    const create = connect || oldUrl !== null;
    const found = await client.subscribe(target, { create, formerUrl });
    if (!found) return undefined;
    if (!hasWebhooks(found)) {
      await this.gaps.noteFault(watch);
      return found;
    }

    const lost = [...found.restored, ...(watch.in_order_at !== null && !renews ? found.created : [])];
    if (renews || lost.length > 0) await this.gaps.open(watch);
    if (formerUrl) await client.unsubscribe({ ...target, url: formerUrl });
    if (renews || !create) await this.watches.subscribed(watch, url);
    // Where the last check could not make a webhook, the shop is not to blame for its absence.
    const restored = watch.faulty_since === null ? lost : found.restored;
    if (restored.length > 0) await this.watches.restored(watch, restored);

    const needsPing = connect || renews || lost.length > 0 || watch.faulty_since !== null;
    if (needsPing && found.problems.length === 0) found.problems.push(...(await this.pingProblems(watch, target)));
    await (found.problems.length > 0
      ? this.gaps.noteFault(watch, { hasWebhooks: true })
      : this.gaps.noteWorking(watch));
    return found;
  }

  /** A webhook that is switched on still brings nothing if the shop cannot reach its address. */
  private async pingProblems({ source }: Watch, target: WebhookTarget): Promise<string[]> {
    const before = await this.watches.heardCount(source.id);
    const advice = await this.shops.clientOf(source).ping(target);
    if (advice === undefined) return [];
    const hasArrived = async () => (await this.watches.heardCount(source.id)) > before;
    if (await waitUntil(hasArrived, { timeoutMs: PING_WAIT_MS, everyMs: PING_POLL_MS })) return [];
    return [`The shop has its webhooks, but its test message to ${target.url} has not arrived. ${advice}`];
  }
}
