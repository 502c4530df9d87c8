import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { TemplateBusyError } from './errors.js';

/** Work that waits holds a request's place and its record's commit, so it soon gives up. */
const LONGEST_WAIT_MS = 3000;
/**
 * After each piece of work, the thread is left to others for this many times as long. An ordered delivery needs the
 * thread several times on its way, and should get through within one rest.
 */
const REST = 4;

interface Waiting {
  since: number;
  run(): void;
  refuse(error: Error): void;
}

/** Runs synchronous work that takes milliseconds: a piece for each owner in turn, on a fifth of the thread at most. */
export class CostlyWork {
  private readonly queues = new Map<string, Waiting[]>();
  private isDraining = false;

  async run<Result>(owner: string, work: () => Result): Promise<Result> {
    return new Promise<Result>((resolve, refuse: Waiting['refuse']) => {
      const queue = this.queues.get(owner) ?? [];
      queue.push({ since: performance.now(), run: () => resolve(work()), refuse });
      this.queues.set(owner, queue);
      if (!this.isDraining) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    await nextTurn();
    // An owner with more to do is entered again, and so comes after all others.
    for (const [owner, queue] of this.queues) {
      this.queues.delete(owner);
      const next = queue.shift()!;
      const startedAt = performance.now();
      try {
        next.run();
      } catch (error) {
        next.refuse(error as Error);
      }
      const restMs = REST * (performance.now() - startedAt);
      if (queue.length > 0) this.queues.set(owner, queue);
      this.refuseOverdue(startedAt - LONGEST_WAIT_MS);
      await (restMs < 1 ? nextTurn() : sleep(restMs));
    }
    this.isDraining = false;
  }

  private refuseOverdue(before: number): void {
    let busy: Error | undefined;
    for (const [owner, queue] of this.queues) {
      while (queue[0] && queue[0].since < before) {
        busy ??= new TemplateBusyError('too many costly templates are waiting');
        queue.shift()!.refuse(busy);
      }
      if (queue.length === 0) this.queues.delete(owner);
    }
  }
}
