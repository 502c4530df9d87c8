/** What can write itself into a buffer, as a `Buffer` can. */
export interface Bytes {
  readonly length: number;
  /** Gives the number of bytes that it wrote. */
  copy(target: Buffer, at: number): number;
}

/** Bytes that are joined only in the request that carries them. Each copy of a large body is work for the collector. */
export class Parts implements Bytes {
  readonly length: number = 0;
  /** Text that is all ASCII is the same in Latin-1, which is copied and need not be encoded. */
  private readonly encoding: BufferEncoding;

  constructor(private readonly parts: readonly (Bytes | string)[]) {
    let units = 0;
    for (const part of parts) {
      units += part.length;
      this.length += typeof part === 'string' ? Buffer.byteLength(part) : part.length;
    }
    this.encoding = units === this.length ? 'latin1' : 'utf8';
  }

  copy(target: Buffer, start: number): number {
    let at = start;
    for (const part of this.parts)
      at += typeof part === 'string' ? target.write(part, at, this.encoding) : part.copy(target, at);
    return at - start;
  }
}

export function joined(bytes: Bytes): Buffer {
  const whole = Buffer.allocUnsafe(bytes.length);
  bytes.copy(whole, 0);
  return whole;
}
