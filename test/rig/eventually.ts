import { setTimeout as sleep } from 'node:timers/promises';

/** Most checks cost a service a request, so a long wait asks less often. It is late by a fifth at most. */
const pauseAfter = (waitedMs: number) => Math.min(250, Math.max(50, waitedMs / 5));

/**
 * Runs `check` until it no longer throws, and gives its result. Past the deadline, its last error stands.
 * To catch a state that passes quickly, give `everyMs`.
 */
export async function eventually<Result>(
  check: () => Result | Promise<Result>,
  { timeoutMs = 60_000, everyMs }: { timeoutMs?: number; everyMs?: number } = {},
): Promise<Result> {
  for (const began = Date.now(); ; await sleep(everyMs ?? pauseAfter(Date.now() - began))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - began > timeoutMs) throw error;
    }
  }
}
