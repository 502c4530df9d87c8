/** A rush of large uses does not keep its memory for good. */
const MOST_KEPT_BYTES = 24 << 20;
const MOST_KEPT = 3;

/** Buffers that are used again and again. Fresh megabytes each time would have V8 collect its whole heap every second. */
export class SpareBuffers {
  /** The smallest first. */
  private readonly spares: Buffer[] = [];

  /** A buffer of at least this length, with any content. Nobody else gets it until it is released. */
  take(length: number): Buffer {
    const place = this.spares.findIndex((spare) => spare.length >= length);
    return place < 0 ? Buffer.allocUnsafeSlow(length + (length >> 1)) : this.spares.splice(place, 1)[0]!;
  }

  /** Call it once, when nothing reads the buffer any more. */
  release(bytes: Buffer): void {
    const { spares } = this;
    spares.push(bytes);
    spares.sort((a, b) => a.length - b.length);
    if (spares.length > MOST_KEPT) spares.shift();
    while (spares.reduce((sum, { length }) => sum + length, 0) > MOST_KEPT_BYTES) spares.pop();
  }
}
