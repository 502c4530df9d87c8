import { LRUCache } from 'lru-cache';

const GUESSES_PER_WINDOW = 20;
const ADDRESSES = 10_000;

/**
 * Limits how many wrong tokens an address may try in a minute. Stored keys are too long to guess, and always work.
 * The admin token is the operator's own choice, so past the limit it works only for an address that has used it before.
 */
export class GuessLimiter {
  static readonly windowSeconds = 60;
  private readonly guesses = new LRUCache<string, { count: number }>({
    max: ADDRESSES,
    ttl: GuessLimiter.windowSeconds * 1000,
  });
  private readonly proven = new LRUCache<string, true>({ max: ADDRESSES });

  /** Whether the right admin token counts when it comes from this address. */
  admits(address: string): boolean {
    if (this.proven.get(address)) return true;
    if ((this.guesses.get(address)?.count ?? 0) >= GUESSES_PER_WINDOW) return false;
    this.proven.set(address, true);
    return true;
  }

  /** Counts a token that was not accepted, and says whether the address is past its limit. */
  countWrongGuess(address: string): boolean {
    const guesses = this.guesses.get(address) ?? { count: 0 };
    // Only the first guess sets the entry, so the window does not move with later ones.
    if (guesses.count === 0) this.guesses.set(address, guesses);
    guesses.count++;
    return guesses.count > GUESSES_PER_WINDOW;
  }
}
