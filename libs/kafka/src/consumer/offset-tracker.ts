/** One partition's commit point: the lowest offset whose work is not yet durable. Offsets may have gaps. */
export class OffsetTracker {
  /** The offset after the last record that was taken from the broker. */
  fetched: number;
  /** The offset after the last record that the handler has returned from. */
  handled: number;
  /** The offset after the last transaction marker or aborted record behind `fetched`. No handler sees those. */
  skipped = 0;
  /** What the group has stored, if it is known to be this tracker's. */
  committed: number | undefined;
  committedMetadata: string | undefined;
  /** Objects, because one offset may be deferred several times. */
  private readonly deferrals = new Set<{ offset: number }>();

  constructor(start: number) {
    this.fetched = start;
    this.handled = start;
  }

  /** Keeps the commit point at or below `offset` until the returned function is called. */
  deferCommit(offset: number): () => void {
    const deferral = { offset };
    this.deferrals.add(deferral);
    return () => this.deferrals.delete(deferral);
  }

  /** The offset of the first record that the handler still has to get. */
  get readPoint(): number {
    return this.handled < this.fetched ? this.handled : Math.max(this.handled, this.skipped);
  }

  get commitPoint(): number {
    let lowest = this.readPoint;
    for (const { offset } of this.deferrals) lowest = Math.min(lowest, offset);
    return lowest;
  }
}
