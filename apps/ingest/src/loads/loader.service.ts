import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Source } from '#contracts';
import { CONFIG, log, VERSION, type Config } from '#runtime';
import { MessageFault, ShopError, Shops, type Content, type Entity } from '#shops';
import { Activity } from '../sources/activity.service.js';

const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 10_000;
/** An observer may speak before its transaction commits, so a young message's entity gets this long to appear. */
const COMMIT_MS = 5000;
/** Tries of one entity before we ask whether the fault is its own. About half a minute. */
const TRIES = 8;
const DAY_MS = 86_400_000;

/** Loads an entity, for as long as its shop is down. It gives up only on one that a working shop will not give. */
@Injectable()
export class Loader implements OnApplicationShutdown {
  private readonly shops: Shops;
  /** A message is rejected, and so kept, well before Kafka would forget it. */
  private readonly patienceMs: number;

  constructor(
    @Inject(CONFIG) config: Config,
    private readonly activity: Activity,
  ) {
    this.shops = new Shops({ ...config, userAgent: `Cartwire/${VERSION}` });
    this.patienceMs = (config.kafkaRetentionDays * DAY_MS) / 2;
  }

  onApplicationShutdown(): Promise<void> {
    return this.shops.close();
  }

  /** Throws a {@link MessageFault} when it gives up. */
  async entityOf(
    current: () => Source,
    content: Extract<Content, { form: 'thin' | 'whole' }>,
    queuedAt: number,
    signal: AbortSignal,
  ): Promise<Entity> {
    const { kind } = content;
    let shopWorks = false;
    for (let tries = 1; ; tries++) {
      const source = current();
      const client = this.shops.clientOf(source);
      const attempt = async () => {
        const entity = content.form === 'whole' ? content.entity : await client.load(kind, content.id);
        return entity && client.locate(kind, entity);
      };
      const outcome = await unlessAborted(signal, attempt().catch(onlyShopErrors));
      if (outcome && !(outcome instanceof ShopError)) return outcome;

      const reason = outcome?.message ?? `The shop has no ${kind} ${content.form === 'thin' && content.id}`;
      const age = Date.now() - queuedAt;
      const isBusy = outcome?.status === 429 || outcome?.status === 503;
      if ((shopWorks && !isBusy) || age > this.patienceMs)
        throw new MessageFault(outcome ? 'load_failed' : 'not_found', reason);
      this.activity.add(source.id, 'failed_loads', 1, reason);
      if (tries === 1) log.debug({ source_id: source.id, error: reason }, 'could not load an entity; trying again');

      // A wrong address answers 404 to everything. So the last word is a try made after the shop was seen to work.
      const isSuspect: boolean = outcome ? tries >= TRIES && !isBusy : age > COMMIT_MS;
      shopWorks = isSuspect && !(await unlessAborted(signal, client.probe().catch(onlyShopErrors)));
      if (!shopWorks) await sleep(Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (tries - 1)), undefined, { signal });
    }
  }
}

function onlyShopErrors(error: unknown): ShopError {
  if (error instanceof ShopError) return error;
  throw error;
}

/** A hand-over does not wait for a shop that hangs. */
function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
