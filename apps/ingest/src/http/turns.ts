import { setImmediate as nextTurn } from 'node:timers/promises';

/** So that a steady flow of new connections only slows the reading down. */
const MOST_SKIPPED_TURNS = 32;

let hasAccepted = false;

export function noteNewConnection(): void {
  hasAccepted = true;
}

/**
 * Waits for a turn of the event loop in which no connection came. Node accepts only one in each turn, so during a
 * burst the last client would wait for the work of all those turns.
 */
async function turnWithoutConnection(): Promise<void> {
  for (let skipped = 0; skipped < MOST_SKIPPED_TURNS; skipped++) {
    hasAccepted = false;
    await nextTurn();
    if (!hasAccepted) return;
  }
}

let turnEnded: Promise<void> | undefined;

/**
 * Resolves once this turn of the event loop has read its sockets. All who wait for it then go on in step, from one
 * `await` to the next. One step's code fits the processor's caches, and that of a whole request does not.
 */
export function endOfTurn(): Promise<void> {
  turnEnded ??= new Promise((resolve) =>
    setImmediate(() => {
      turnEnded = undefined;
      resolve();
    }),
  );
  return turnEnded;
}

/** A queue for reading that must not hold up other requests. Each entry gets a turn of the event loop to itself. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  /** `rest` comes before each turn. */
  constructor(private readonly rest?: () => Promise<unknown>) {}

  add(work: () => unknown): void {
    this.last = this.last.then(this.rest).then(turnWithoutConnection).then(work);
  }
}
