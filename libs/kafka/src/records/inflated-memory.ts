/** What the consumers of one process may keep in large inflated batches, together. */
const SHARED_BYTES = 48 << 20;
/** A batch up to this size is always inflated, so that large ones delay only other large ones. */
export const SMALL_BATCH_BYTES = 1 << 20;

/** Counts the records that were inflated and still wait for their handlers. */
class InflatedMemory {
  private batches: { bytes: number; isFreed: () => boolean }[] = [];

  get isFull(): boolean {
    this.forgetFreed();
    return this.batches.reduce((sum, { bytes }) => sum + bytes, 0) >= SHARED_BYTES;
  }

  add(bytes: number, isFreed: () => boolean): void {
    if (bytes <= SMALL_BATCH_BYTES) return;
    this.forgetFreed();
    this.batches.push({ bytes, isFreed });
  }

  private forgetFreed(): void {
    this.batches = this.batches.filter(({ isFreed }) => !isFreed());
  }
}

export const inflatedMemory = new InflatedMemory();
