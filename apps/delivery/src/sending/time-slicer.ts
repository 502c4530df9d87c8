import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** How long one owner's work may keep the thread in one turn of the event loop. A piece that takes longer is costly. */
const TURN_MS = 5;
/**
 * How long an owner's waiting work goes on once its turn has come. A whole turn for each small piece would cost more
 * than the piece, and a busy machine makes any work seem slow now and then.
 */
const WAITED_TURN_MS = 1;
/** Work that is quicker than this is not counted, which spares a plain endpoint the bookkeeping. */
const FREE_MS = 0.02;
/**
 * After a piece of a greedy owner, all greedy owners leave the thread alone for this many times as long. An ordered
 * delivery needs the thread several times on its way, and would otherwise wait for a piece each time.
 */
const REST = 2;

/** Shares the thread. Work runs at once until its owner has used up a turn of the event loop; then owners alternate. */
export class TimeSlicer {
  /** The work that waits, by owner. The first owner has the next turn. */
  private readonly waiting = new Map<object, (() => void)[]>();
  /** The time that each owner has used in this turn of the event loop. */
  private readonly spentMs = new Map<object, number>();
  /** How many of an owner's latest pieces were costly, if the last one was. */
  private readonly costlyInARow = new WeakMap<object, number>();
  private restUntil = 0;

  run<Result>(owner: object, work: () => Result | Promise<Result>, mayBeCostly = false): Result | Promise<Result> {
    const mustWait = mayBeCostly || this.costlyInARow.has(owner) || (this.spentMs.get(owner) ?? 0) >= TURN_MS;
    return mustWait ? this.later(owner, work) : this.timed(owner, work);
  }

  private timed<Result>(owner: object, work: () => Result): Result {
    const startedAt = performance.now();
    const result = work();
    const ms = performance.now() - startedAt;
    if (ms > TURN_MS) {
      this.costlyInARow.set(owner, (this.costlyInARow.get(owner) ?? 0) + 1);
      // Only an owner that must keep a rest may start one. Any other could prolong it for ever.
      if (this.isGreedy(owner)) this.restUntil = startedAt + ms + REST * ms;
    } else this.costlyInARow.delete(owner);
    if (ms < FREE_MS) return result;
    if (this.spentMs.size === 0) setImmediate(() => this.spentMs.clear());
    this.spentMs.set(owner, (this.spentMs.get(owner) ?? 0) + ms);
    return result;
  }

  private async later<Result>(owner: object, work: () => Result | Promise<Result>): Promise<Result> {
    return new Promise<Result>((resolve, reject: (error: Error) => void) => {
      if (this.waiting.size === 0) void this.takeTurns();
      const queue = this.waiting.get(owner) ?? [];
      this.waiting.set(owner, queue);
      queue.push(() => {
        try {
          resolve(this.timed(owner, work));
        } catch (error) {
          reject(error as Error);
        }
      });
    });
  }

  /** Gives each owner a turn of the event loop. One with more to do is entered again, and so comes after all others. */
  private async takeTurns(): Promise<void> {
    do {
      await nextTurn();
      const owner = this.nextOwner();
      if (owner) this.takeTurn(owner);
      else await sleep(1);
    } while (this.waiting.size > 0);
  }

  private nextOwner(): object | undefined {
    const isResting = performance.now() < this.restUntil;
    for (const owner of this.waiting.keys()) if (!isResting || !this.isGreedy(owner)) return owner;
    return undefined;
  }

  /** Whether an owner's last two pieces were both costly. One alone may have been slow by chance. */
  private isGreedy(owner: object): boolean {
    return (this.costlyInARow.get(owner) ?? 0) >= 2;
  }

  private takeTurn(owner: object): void {
    const queue = this.waiting.get(owner)!;
    const endAt = performance.now() + WAITED_TURN_MS;
    do queue.shift()!();
    while (queue.length > 0 && performance.now() < endAt);
    this.waiting.delete(owner);
    if (queue.length > 0) this.waiting.set(owner, queue);
  }
}
