import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Endpoint, Envelope } from '#contracts';
import { applyFilter } from '#webhook';
import type { HistoryPage, PastEvent } from './history.repository.js';

/** Filtering yields the thread to requests this often. It ends a page after `LONGEST_MS`, so that other jobs run. */
const YIELD_EVERY_MS = 10;
const LONGEST_MS = 500;

export interface FilteredPage extends HistoryPage {
  taken: PastEvent[];
  /** The ids of those of `taken` on which the filter has passed its budget. Delivery holds them. */
  unfilteredIds: string[];
}

/**
 * The start of a page that can be filtered while the log is catching up. Fanout logs events under settings that it could
 * not confirm, and matches them again later. So one that is no older than the endpoint may yet reach it that way.
 */
export function settledPart({ created_at }: Pick<Endpoint, 'created_at'>, page: HistoryPage): HistoryPage {
  const end = page.events.findIndex(({ accepted_at }) => accepted_at >= created_at);
  return end < 0 ? page : { events: page.events.slice(0, end), reached: page.events[end]!.seq - 1, isLast: true };
}

/** Asks the endpoint's filter about a page. A costly filter ends the page early. */
export async function filterPage(endpoint: Endpoint, page: HistoryPage): Promise<FilteredPage> {
  const filtered: FilteredPage = { ...page, taken: [], unfilteredIds: [] };
  const startedAt = performance.now();
  let yieldedAt = startedAt;
  for (const [index, event] of page.events.entries()) {
    const { outcome } = applyFilter(endpoint, () => JSON.parse(event.body!.toString()) as Envelope);
    if (outcome !== 'refused') filtered.taken.push(event);
    if (outcome === 'over_budget') filtered.unfilteredIds.push(event.event_id);
    if (performance.now() - yieldedAt < YIELD_EVERY_MS) continue;
    await nextTurn();
    yieldedAt = performance.now();
    if (yieldedAt - startedAt > LONGEST_MS)
      return { ...filtered, events: page.events.slice(0, index + 1), reached: event.seq, isLast: false };
  }
  return filtered;
}
