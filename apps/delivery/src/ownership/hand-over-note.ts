// What a partition's owner tells the next. It is a stored format: see docs/formats.md before changing it.

/** The requests that one process has in flight to one endpoint. Times are by `performance.now()`. */
export interface OpenRequests {
  holder: string;
  endpointId: string;
  count: number;
  /** All of them have ended by then. */
  until: number;
  /** Whether their leases are known to have reached Postgres. */
  leased: boolean;
  /** The holder's hand-overs so far, when it told of them. It is 0 if that is not known. */
  handOver: number;
}

/** A note gives the time that is left, so that no two clocks have to agree. */
export const writeNote = (all: readonly OpenRequests[], now: number): string =>
  all
    .map(({ holder, endpointId, count, until, leased, handOver }) =>
      [holder, endpointId, count, Math.max(0, Math.ceil((until - now) / 1000)), Number(leased), handOver].join(),
    )
    .join(' ');

export const readNote = (note: string, now: number): OpenRequests[] =>
  [...note.matchAll(/(\w+),(\w+),(\d+),(\d+),([01])(?:,(\d+))?/g)].map(
    ([, holder, endpointId, count, seconds, leased, handOver = 0]) => ({
      holder: holder!,
      endpointId: endpointId!,
      count: Number(count),
      until: now + 1000 * Number(seconds),
      leased: leased === '1',
      handOver: Number(handOver),
    }),
  );

export const keyOf = (holder: string, endpointId: string): string => `${holder} ${endpointId}`;

/** Lowers counts to those that their holders have told since. Word from before an entry's hand-over is out of date. */
export function lowered<Entry extends OpenRequests>(known: readonly Entry[], told: readonly OpenRequests[]): Entry[] {
  const byKey = new Map(told.map((one) => [keyOf(one.holder, one.endpointId), one]));
  return known.map((one) => {
    const later = byKey.get(keyOf(one.holder, one.endpointId));
    const applies = later && one.handOver > 0 && later.handOver >= one.handOver && later.count < one.count;
    return applies ? { ...one, count: later.count } : one;
  });
}
