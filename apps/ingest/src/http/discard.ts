import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Turns } from './turns.js';

/** A client that is still sending after this long has its connection closed. */
const LONGEST_MS = 10_000;

/** The bodies that are being discarded take turns, one chunk each millisecond. */
const turns = new Turns(() => sleep(1));

/**
 * Reads the rest of a refused request and drops it. Closing the connection at once would reset it, and the client
 * would not see the answer. Reading at full speed would take the thread from the requests that were accepted.
 */
export function discardBody(request: IncomingMessage): Promise<void> {
  return new Promise((resolve) => {
    const cut = setTimeout(() => request.destroy(), LONGEST_MS);
    const finish = () => {
      clearTimeout(cut);
      resolve();
    };
    request.once('end', finish).once('close', finish);
    request.on('data', () => {
      request.pause();
      turns.add(() => request.resume());
    });
    request.resume();
  });
}
