import { deferred, type Deferred } from './waiting.js';

/**
 * Group commit: items added while one write is under way go together in the next.
 * `add` resolves with the write that took the item.
 */
export class Batcher<Item = void, Result = void> {
  private next: (Deferred<Result> & { items: Item[] }) | undefined;
  private running: Promise<void> | undefined;

  constructor(
    private readonly write: (items: Item[]) => Promise<Result>,
    private readonly lingerMs = 0,
  ) {}

  add(item: Item): Promise<Result> {
    this.next ??= Object.assign(deferred<Result>(), { items: [] as Item[] });
    const batch = this.next;
    batch.items.push(item);
    this.running ??= this.run();
    return batch.promise;
  }

  /** Resolves once all that was added is written. */
  async idle(): Promise<void> {
    await this.running;
  }

  private async run(): Promise<void> {
    do {
      await new Promise((go) => (this.lingerMs > 0 ? setTimeout(go, this.lingerMs) : setImmediate(go)));
      const batch = this.next!;
      this.next = undefined;
      await this.write(batch.items).then(batch.resolve, batch.reject);
    } while (this.next);
    this.running = undefined;
  }
}
