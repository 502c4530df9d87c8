import { setTimeout as sleep } from 'node:timers/promises';
import type { PoolClient } from 'pg';
import type { Envelope } from '#contracts';
import type { Inbox } from './inbox.js';

const POLL_MS = 1000;
const LONGEST_WAIT_SECONDS = 3600;

/** What it writes through `transaction` is committed together with the event's mark, so it happens once. */
export type Handler = (event: Envelope, transaction: PoolClient, text: string) => unknown;

export interface WorkerOptions {
  /** Told of a handler's error, or of the database's. By default they go to the console. */
  onError?: (error: unknown) => void;
}

async function handleNext(inbox: Inbox, client: PoolClient, handle: Handler, onError: (error: unknown) => void) {
  await client.query('BEGIN');
  const event = await inbox.claim(client);
  if (event) {
    await client.query('SAVEPOINT effect');
    try {
      await handle(JSON.parse(event.body) as Envelope, client, event.body);
      // A deferred constraint that failed at COMMIT would bring the same event back at once, for ever.
      await client.query('SET CONSTRAINTS ALL IMMEDIATE');
      await inbox.markDone(client, event.id);
    } catch (error) {
      await client.query('ROLLBACK TO effect');
      await inbox.postpone(client, event.id, Math.min(2 ** event.failures, LONGEST_WAIT_SECONDS), String(error));
      onError(error);
    }
  }
  await client.query('COMMIT');
  return event !== undefined;
}

/**
 * Handles stored events, oldest first. One whose handler throws is undone and tried again later, while the others
 * go on. Any number of workers may share an inbox. `stop` waits for the event in hand.
 */
export function startWorker(inbox: Inbox, handle: Handler, options: WorkerOptions = {}): { stop(): Promise<void> } {
  const { onError = console.error } = options;
  let stopped = false;
  let wake = new AbortController();

  async function turn(): Promise<boolean> {
    const client = (await inbox.pool.connect()).on('error', onError);
    let broken = true;
    try {
      const worked = await handleNext(inbox, client, handle, onError);
      broken = false;
      return worked;
    } finally {
      client.off('error', onError).release(broken);
    }
  }

  const onStored = () => wake.abort();
  inbox.on('stored', onStored);
  const running = (async () => {
    while (!stopped) {
      wake = new AbortController();
      const { signal } = wake;
      if (!(await turn().catch(onError))) await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
    }
  })();

  return {
    stop() {
      stopped = true;
      inbox.off('stored', onStored);
      wake.abort();
      return running;
    },
  };
}
