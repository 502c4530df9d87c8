/** Failures with no success between them. Times are in milliseconds. */
export interface FailureStreak {
  since: number;
  lastAt: number;
}

/** A share of the time that disables an endpoint: by default 16 hours, more than the longest default wait for a retry. */
const LONGEST_GAP_SHARE = 2 / 3;

/** An endpoint that nothing was sent to was not failing meanwhile, so a long gap starts the count again. */
export function afterFailure(streak: FailureStreak | undefined, now: number, disableAfterMs: number): FailureStreak {
  const goesOn = streak && now - streak.lastAt <= disableAfterMs * LONGEST_GAP_SHARE;
  return { since: goesOn ? streak.since : now, lastAt: now };
}
