/** Runs large pieces of work one after another, while the caller goes on to smaller ones. */
export class BackgroundQueue {
  private size = 0;
  private last: Promise<void> = Promise.resolve();

  /** The sizes of the work that is not done yet, together. */
  get waiting(): number {
    return this.size;
  }

  /** Resolves once all that has been added so far is done. */
  get done(): Promise<void> {
    return this.last;
  }

  /** `work` must not reject. */
  add(size: number, work: () => Promise<void>): void {
    this.size += size;
    this.last = this.last.then(async () => {
      await work();
      this.size -= size;
    });
  }
}
