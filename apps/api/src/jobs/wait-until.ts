import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 25;
const TIMEOUT_MS = 5000;

/** Waits for something that another service has to do, and says whether it was done in time. */
export async function waitUntil(isDone: () => Promise<boolean>): Promise<boolean> {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!(await isDone())) {
    if (Date.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
