import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, log } from './log.js';

/** Stops waiting for `work` after a time. The work itself goes on. */
export function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new Error(`no answer within ${ms} ms`));
    // After a pause of this process, timers run before the sockets are read, where the answer may lie already.
    const timer = setTimeout(() => setImmediate(giveUp), ms);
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
