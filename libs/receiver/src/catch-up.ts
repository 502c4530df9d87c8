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
  let cursor = await inbox.cursorOf(feed);
  for (let found = 0; ;) {
    const query = new URLSearchParams({
      limit: String(PAGE),
      created_after: (since ?? new Date(0)).toISOString(),
      ...(cursor && { cursor }),
    });
    const response = await fetch(`${feed}?${query.toString()}`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(PAGE_MS),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${feed} answered ${response.status}: ${text.slice(0, 500)}`);
    const { next_cursor: next } = JSON.parse(text) as { next_cursor: string | null };
    found += await inbox.store(eventsAt(text, 'data'));
    if (!next) return found;
    await inbox.keepCursor(feed, (cursor = next));
  }
}
