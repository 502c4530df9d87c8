interface Hold {
  offset: number;
}

/** One partition's commit point: the lowest offset whose work is not yet durable. Offsets may have gaps. */
export class OffsetTracker {
  /** The offset after the last record that was taken from the broker. */
  fetched: number;
  /** The offset after the last record that the handler has returned from. */
  handled: number;
  committed: number;
  private readonly holds = new Set<Hold>();

  constructor(start: number) {
    this.fetched = this.handled = this.committed = start;
  }

  /** Keeps the commit point at or below `offset` until the returned function is called. */
  hold(offset: number): () => void {
    const hold = { offset };
    this.holds.add(hold);
    return () => this.holds.delete(hold);
  }

  get commitPoint(): number {
    let lowest = this.handled;
    for (const { offset } of this.holds) lowest = Math.min(lowest, offset);
    return lowest;
  }
}
