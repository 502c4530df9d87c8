// What a partition's commit tells its next owner. It is a stored format: see docs/formats.md before changing it.

/** In place of an endpoint's id: each endpoint of the partition. */
export const EVERY_ENDPOINT = '*';
/** This many entries fit into a commit, with room left for a summary of each holder's others. */
const MOST_LISTED = 80;

/** The requests that one process has in flight to one endpoint. Times are by `performance.now()`. */
export interface OpenRequests {
  holder: string;
  endpointId: string;
  count: number;
  /** All of them have ended by then. */
  until: number;
  /** Whether their leases are known to have reached Postgres. */
  leased: boolean;
}

/** Replaces the entries of each holder by one, which has their highest count and latest deadline. */
function summarize(all: readonly OpenRequests[]): OpenRequests[] {
  const byHolder = new Map<string, OpenRequests>();
  for (const one of all) {
    const { count, until, leased } = byHolder.get(one.holder) ?? one;
    byHolder.set(one.holder, {
      holder: one.holder,
      endpointId: EVERY_ENDPOINT,
      count: Math.max(count, one.count),
      until: Math.max(until, one.until),
      leased: leased && one.leased,
    });
  }
  return [...byHolder.values()];
}

/** A note gives the time that is left, so that no two clocks have to agree. */
export function writeNote(all: readonly OpenRequests[], now: number): string {
  const largestFirst = all.filter(({ until }) => until > now).sort((a, b) => b.count - a.count);
  return [...largestFirst.slice(0, MOST_LISTED), ...summarize(largestFirst.slice(MOST_LISTED))]
    .map(({ holder, endpointId, count, until, leased }) =>
      [holder, endpointId, count, Math.ceil((until - now) / 1000), Number(leased)].join(),
    )
    .join(' ');
}

export const readNote = (note: string, now: number): OpenRequests[] =>
  [...note.matchAll(/(\w+),([\w*]+),(\d+),(\d+),([01])/g)].map(([, holder, endpointId, count, seconds, leased]) => ({
    holder: holder!,
    endpointId: endpointId!,
    count: Number(count),
    until: now + 1000 * Number(seconds),
    leased: leased === '1',
  }));
