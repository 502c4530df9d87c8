const PER_SECOND = 200;
const MOST_SAVED = 48;
/** A body of this size costs as much again as the connection does. */
const BYTES_PER_UNIT = 12 << 10;

const costOf = (bytes: number) => 1 + bytes / BYTES_PER_UNIT;

/**
 * How fast requests may be started for endpoints that are not known to answer promptly: a token bucket. An answer
 * pays its request back twice, so thousands of new endpoints ramp up at once, and those that hang cost little time.
 */
export class StartBudget {
  private units = MOST_SAVED;
  private filledAt = Date.now();

  get isSpent(): boolean {
    const now = Date.now();
    this.add((Math.max(0, now - this.filledAt) * PER_SECOND) / 1000);
    this.filledAt = now;
    return this.units <= 0;
  }

  spend(bytes: number): void {
    this.units -= costOf(bytes);
  }

  repay(bytes: number): void {
    this.add(2 * costOf(bytes));
  }

  private add(units: number): void {
    this.units = Math.min(MOST_SAVED, this.units + units);
  }
}
