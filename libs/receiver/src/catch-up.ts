import { hash } from 'node:crypto';
import { eventsAt } from './events.js';
import type { Inbox } from './inbox.js';

const PAGE = 200;
const PAGE_MS = 30_000;

export interface CatchUpOptions {
  /** The address of Cartwire's API. */
  apiUrl: string;
  /** A key that reads events. One that is limited to the endpoint gives exactly what the endpoint is sent. */
  token: string;
  /** Leaves out what happened before this time. By default the first call reads all that the log holds. */
  since?: Date;
}

/**
 * Stores what the event log has gained since the last call, and gives how many events were new to the inbox.
 * Its place is the log's cursor, not a time, so an event that a shop reported late is not missed.
 */
export async function catchUp(inbox: Inbox, { apiUrl, token, since }: CatchUpOptions): Promise<number> {
  const feed = `${apiUrl.replace(/\/+$/, '')}/v1/events`;
  // Another key may see other events, so each has its own place.
  const reader = hash('sha256', token);
  let cursor = await inbox.cursorOf(reader);
  let found = 0;
  for (;;) {
    const query = new URLSearchParams({
      limit: String(PAGE),
      ...(since && { created_after: since.toISOString() }),
      ...(cursor && { cursor }),
    });
    const response = await fetch(`${feed}?${query.toString()}`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(PAGE_MS),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${feed} answered ${response.status}: ${text.slice(0, 500)}`);
    const page = JSON.parse(text) as { tail_cursor: string; has_more: boolean };
    // An event without data could not be put into the endpoint's version. Its webhook comes once that is mended.
    found += await inbox.store(eventsAt(text, 'data').filter(({ envelope }) => envelope.data !== null));
    cursor = page.tail_cursor;
    await inbox.keepCursor(reader, cursor);
    if (!page.has_more) return found;
  }
}
