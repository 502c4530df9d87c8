import type { Fields } from './reading/fields.js';

/** A message or an entity that cannot become an event. Trying again would not help. */
export class MessageFault extends Error {
  constructor(
    readonly code: string,
    reason: string,
  ) {
    super(reason);
  }
}

/**
 * Runs work that depends on nothing but a shop's input, and turns any error into a {@link MessageFault}.
 * The work would fail again on a retry, which would stall its topic.
 */
export function blamingInput<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof MessageFault) throw error;
    throw new MessageFault('unreadable', `The message cannot be read: ${(error as Error).message}`);
  }
}

/** A shop's API did not give what was asked for. The message holds no credential and no query. */
export class ShopError extends Error {
  readonly #answer: Fields | undefined;

  constructor(
    reason: string,
    /** Undefined where there was no answer. */
    readonly status?: number,
    answer?: Fields,
  ) {
    super(reason);
    this.#answer = answer;
  }

  /** The answer, if it was JSON. It may repeat credentials, so it is no property that a logger would print. */
  get answer(): Fields | undefined {
    return this.#answer;
  }

  /** Whether the shop has said that it is the wrong moment, and not the wrong request. */
  get isBusy(): boolean {
    return this.status === 429 || this.status === 503;
  }
}

/** Whether an error is a shop's answer with one of these statuses. */
export const hasStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof ShopError && statuses.includes(error.status ?? 0);
