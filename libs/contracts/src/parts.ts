/** What can write itself into a buffer, as a `Buffer` can. */
export interface Bytes {
  readonly length: number;
  /** Gives the number of bytes that it wrote. */
  copy(target: Buffer, at: number): number;
}

/** Bytes that are joined only in the request that carries them. Each copy of a large body is work for the collector. */
export class Parts implements Bytes {
  readonly length: number = 0;

  constructor(private readonly parts: readonly (Bytes | string)[]) {
    for (const part of parts) this.length += typeof part === 'string' ? Buffer.byteLength(part) : part.length;
  }

  copy(target: Buffer, start: number): number {
    let at = start;
    for (const part of this.parts) at += typeof part === 'string' ? target.write(part, at) : part.copy(target, at);
    return at - start;
  }
}

export function joined(bytes: Bytes): Buffer {
  const whole = Buffer.allocUnsafe(bytes.length);
  bytes.copy(whole, 0);
  return whole;
}
