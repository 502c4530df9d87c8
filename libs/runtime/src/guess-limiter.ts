import { LRUCache } from 'lru-cache';

const GUESSES_PER_WINDOW = 20;
const ADDRESSES = 10_000;

/**
 * Limits how many wrong tokens an address may try in a minute. Stored keys are too long to guess and need not ask;
 * the admin token is the operator's own choice, so past the limit it works only for an address that has used it before.
 */
export class GuessLimiter {
  static readonly windowSeconds = 60;
  private readonly guesses = new LRUCache<string, { count: number }>({
    max: ADDRESSES,
    ttl: GuessLimiter.windowSeconds * 1000,
  });
  private readonly proven = new LRUCache<string, true>({ max: ADDRESSES });

  /** Call it when the admin token was given: whether to believe it. */
  admits(address: string): boolean {
    if (this.proven.get(address)) return true;
    if ((this.guesses.get(address)?.count ?? 0) >= GUESSES_PER_WINDOW) return false;
    this.proven.set(address, true);
    return true;
  }

  /** Counts a token that was not accepted, and says whether the address is past its limit. */
  countWrongGuess(address: string): boolean {
    let guesses = this.guesses.get(address);
    if (!guesses) this.guesses.set(address, (guesses = { count: 0 }));
    return ++guesses.count > GUESSES_PER_WINDOW;
  }
}
