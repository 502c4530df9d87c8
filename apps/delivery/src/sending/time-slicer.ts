import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long one owner's work may keep the thread in one turn of the event loop. */
const TURN_MS = 5;
/** Work that is quicker than this is not counted, which spares a plain endpoint the bookkeeping. */
const FREE_MS = 0.02;

/** Shares the thread. Work runs at once until its owner has used up a turn of the event loop; then owners alternate. */
export class TimeSlicer {
  private last: Promise<void> = Promise.resolve();
  private readonly lastOf = new WeakMap<object, Promise<void>>();
  /** The time that each owner has used in this turn of the event loop. */
  private readonly spentMs = new Map<object, number>();
  /** The owners whose last work took a whole turn by itself. */
  private readonly costly = new WeakSet<object>();

  run<Result>(owner: object, work: () => Result | Promise<Result>, mayBeCostly = false): Result | Promise<Result> {
    const mustWait = mayBeCostly || this.costly.has(owner) || (this.spentMs.get(owner) ?? 0) >= TURN_MS;
    return mustWait ? this.next(owner).then(() => this.timed(owner, work)) : this.timed(owner, work);
  }

  private timed<Result>(owner: object, work: () => Result): Result {
    const startedAt = performance.now();
    const result = work();
    const ms = performance.now() - startedAt;
    if (ms > TURN_MS) this.costly.add(owner);
    else this.costly.delete(owner);
    if (ms < FREE_MS) return result;
    if (this.spentMs.size === 0) setImmediate(() => this.spentMs.clear());
    this.spentMs.set(owner, (this.spentMs.get(owner) ?? 0) + ms);
    return result;
  }

  /** An owner has one place in the shared queue at a time, and each place gets a turn of the event loop. */
  private next(owner: object): Promise<void> {
    const own = (this.lastOf.get(owner) ?? Promise.resolve()).then(() => {
      this.last = this.last.then(() => nextTurn());
      return this.last;
    });
    this.lastOf.set(owner, own);
    return own;
  }
}
