import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, log } from './log.js';

export class DeadlineError extends Error {}

/** Stops waiting for `work` after a time. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DeadlineError(`no answer within ${ms} ms`)), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export interface Deferred<T = void> {
  promise: Promise<T>;
  resolve: (value: T) => void;
  reject: (error: unknown) => void;
}

export function deferred<T = void>(): Deferred<T> {
  const result = {} as Deferred<T>;
  result.promise = new Promise((resolve, reject) => Object.assign(result, { resolve, reject }));
  return result;
}

/** Tries until it works or `signal` aborts, for work that only a fault of our own infrastructure can stop. */
export async function keepTrying<T>(what: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await work();
    } catch (error) {
      signal?.throwIfAborted();
      if (tries % 10 === 0) log.warn({ error: describeError(error) }, `could not ${what}; trying again`);
      await sleep(Math.min(1000, 50 * 2 ** tries), undefined, { signal });
    }
  }
}

/** Runs `work` now and then again a time after each run. Gives the function that stops it and waits for the last run. */
export function repeat(what: string, everyMs: number, work: () => Promise<unknown>): () => Promise<void> {
  const stopping = new AbortController();
  const running = (async () => {
    for (let failing = false; !stopping.signal.aborted;) {
      try {
        await work();
        failing = false;
      } catch (error) {
        if (!failing) log.warn({ error: describeError(error) }, `could not ${what}`);
        failing = true;
      }
      await sleep(everyMs, undefined, { signal: stopping.signal }).catch(() => undefined);
    }
  })();
  return () => {
    stopping.abort();
    return running;
  };
}

/**
 * Group commit: items added while one write is under way go together in the next.
 * `add` resolves with the write that took the item.
 */
export class Batcher<Item = void, Result = void> {
  private next: (Deferred<Result> & { items: Item[] }) | undefined;
  private running: Promise<void> | undefined;

  constructor(
    private readonly write: (items: Item[]) => Promise<Result>,
    private readonly lingerMs = 0,
  ) {}

  add(item: Item): Promise<Result> {
    const batch = (this.next ??= Object.assign(deferred<Result>(), { items: [] as Item[] }));
    batch.items.push(item);
    this.running ??= this.run();
    return batch.promise;
  }

  /** Resolves once all that was added is written. */
  async idle(): Promise<void> {
    await this.running;
  }

  private async run(): Promise<void> {
    do {
      await new Promise((go) => (this.lingerMs > 0 ? setTimeout(go, this.lingerMs) : setImmediate(go)));
      const batch = this.next!;
      this.next = undefined;
      await this.write(batch.items).then(batch.resolve, batch.reject);
    } while (this.next);
    this.running = undefined;
  }
}
