import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for something that another process has to do. Gives the first truthy result of `check`, or false after the timeout. */
export async function waitUntil<Result>(
  check: () => Promise<Result>,
  { timeoutMs = 5000, everyMs = 25 } = {},
): Promise<Result | false> {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(everyMs)) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) return false;
  }
}
