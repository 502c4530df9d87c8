import type { Source } from '#contracts';
import { deferred, describeError, log, within } from '#runtime';
import { backoffMs, type Loader } from './loader.service.js';
import type { Load, LoadsRepository } from './loads.repository.js';

/** How long to wait when nothing but an end of a load, or a new one, can change anything. */
const IDLE_MS = 60_000;

/**
 * The loads that all sources of a process may have in flight besides their first. A source can always make that one,
 * so shops that hang can use these up and still stop no other.
 */
export class SpareLoads {
  free = 256;
}

/** Works off one source's waiting loads, as many at a time as the source allows. It holds only those in flight. */
export class LoadWorker {
  private readonly busy = new Set<string>();
  private wakeUp = deferred();
  private wasWoken = false;
  private failures = 0;
  private pausedUntil = 0;

  constructor(
    /** Credentials or the map may be mended while a load waits. Undefined once the source is deleted. */
    private readonly current: () => Source | undefined,
    private readonly repository: LoadsRepository,
    private readonly loader: Loader,
    private readonly spare: SpareLoads,
    private readonly signal: AbortSignal,
  ) {}

  wake(): void {
    this.wasWoken = true;
    this.wakeUp.resolve();
  }

  /** Calls `done` in the same turn in which it finds that nothing waits, so that no `wake` is missed. */
  async run(done: () => void): Promise<void> {
    for (let source = this.current(); source && !this.signal.aborted; source = this.current()) {
      this.wakeUp = deferred();
      this.wasWoken = false;
      const waitMs = await this.startDue(source).catch((error: unknown) => this.pause(error));
      if (waitMs === null && this.busy.size === 0 && !this.wasWoken) break;
      await within(waitMs ?? IDLE_MS, this.wakeUp.promise).catch(() => undefined);
    }
    done();
  }

  /** Gives the time until it is worth looking again, or null if that takes a `wake`. */
  private async startDue(source: Source): Promise<number | null> {
    if (Date.now() < this.pausedUntil) return this.pausedUntil - Date.now();
    // A shop that is down is asked one thing at a time.
    const free = (this.failures > 0 ? 1 : source.options.max_concurrency) - this.busy.size;
    if (free <= 0 || !this.hasRoom) return IDLE_MS;
    const { loads, waitMs } = await this.repository.next(source.id, [...this.busy], free);
    for (const load of loads) {
      if (!this.hasRoom) return IDLE_MS;
      void this.start(source, load);
    }
    return waitMs;
  }

  private get hasRoom(): boolean {
    return this.busy.size === 0 || this.spare.free > 0;
  }

  private async start(source: Source, load: Load): Promise<void> {
    if (this.busy.size > 0) this.spare.free--;
    this.busy.add(load.entity);
    try {
      if (await this.loader.run(source, load, this.signal)) this.failures = 0;
      else this.pause();
    } catch (error) {
      this.pause(error);
    }
    this.busy.delete(load.entity);
    if (this.busy.size > 0) this.spare.free++;
    this.wake();
  }

  /** Gives the length of the pause. `error` is a fault on our side. */
  private pause(error?: unknown): number {
    if (error && this.failures % 10 === 0 && !this.signal.aborted)
      log.warn({ source_id: this.current()?.id, error: describeError(error) }, 'could not load; trying again');
    const ms = backoffMs(++this.failures);
    this.pausedUntil = Date.now() + ms;
    return ms;
  }
}
