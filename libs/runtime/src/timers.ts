import { setMaxListeners } from 'node:events';
import { describeError, log } from './log.js';

/** The periodic work of one owner. All of it stops together, and cannot be started again. */
export class Timers {
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];

  constructor() {
    setMaxListeners(0, this.signal);
  }

  /** Aborts when {@link stop} is called, so that a long run can end early. */
  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  get stopped(): boolean {
    return this.signal.aborted;
  }

  /**
   * Runs `work` now, and again `pauseMs` after each run has ended, so runs never overlap.
   * A failure ends only its own run. The first of several in a row is logged as "could not <what>".
   */
  every(what: string, pauseMs: number, work: () => unknown): void {
    this.loops.push(this.loop(what, pauseMs, work));
  }

  /** Starts no further run, and resolves when those under way have ended. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops);
  }

  private async loop(what: string, pauseMs: number, work: () => unknown): Promise<void> {
    let failing = false;
    let endPause: (() => void) | undefined;
    // One listener serves all pauses. Adding one for each would be much of an idle process's work.
    this.signal.addEventListener('abort', () => endPause?.());
    while (!this.stopped) {
      try {
        await work();
        failing = false;
      } catch (error) {
        if (!failing) log.warn({ error: describeError(error) }, `could not ${what}`);
        failing = true;
      }
      if (this.stopped) return;
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        endPause = resolve;
        timer = setTimeout(resolve, pauseMs);
      });
      clearTimeout(timer);
    }
  }
}
