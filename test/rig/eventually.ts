import { setTimeout as sleep } from 'node:timers/promises';

/** Runs `check` until it no longer throws, and gives its result. Past the deadline, its last error stands. */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  { timeoutMs = 60_000, everyMs = 50 } = {},
): Promise<Result> {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(everyMs)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
