import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Endpoint, Envelope } from '#contracts';
import { applyFilter } from '#webhook';
import type { HistoryPage, PastEvent } from './history.repository.js';

/** The API's other requests get the thread this often, and its other jobs a turn after `LONGEST_MS`. */
const TURN_MS = 10;
const LONGEST_MS = 500;

export interface JudgedPage extends HistoryPage {
  taken: PastEvent[];
  /** The ids of those of `taken` on which the filter has passed its budget. Delivery holds them. */
  unfilteredIds: string[];
}

/**
 * The start of a page that can be judged while the log is catching up. Fanout logs events under settings that it could
 * not confirm, and matches them again later. So one that is no older than the endpoint may yet reach it that way.
 */
export function settledPart({ created_at }: Pick<Endpoint, 'created_at'>, page: HistoryPage): HistoryPage {
  const end = page.events.findIndex(({ accepted_at }) => accepted_at >= created_at);
  return end < 0 ? page : { events: page.events.slice(0, end), reached: page.events[end]!.seq - 1, isLast: true };
}

/** Asks the endpoint's filter about a page. A costly filter ends the page early. */
export async function judge(endpoint: Endpoint, page: HistoryPage): Promise<JudgedPage> {
  const judged: JudgedPage = { ...page, taken: [], unfilteredIds: [] };
  const startedAt = performance.now();
  let turnAt = startedAt;
  for (const [index, event] of page.events.entries()) {
    const { outcome } = applyFilter(endpoint, () => JSON.parse(event.body!.toString()) as Envelope);
    if (outcome !== 'refused') judged.taken.push(event);
    if (outcome === 'over_budget') judged.unfilteredIds.push(event.event_id);
    if (performance.now() - turnAt < TURN_MS) continue;
    await nextTurn();
    turnAt = performance.now();
    if (turnAt - startedAt > LONGEST_MS)
      return { ...judged, events: page.events.slice(0, index + 1), reached: event.seq, isLast: false };
  }
  return judged;
}
