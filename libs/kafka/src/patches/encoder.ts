// kafkajs's Encoder zeroes 512 bytes for each record and header, and copies a payload at each of nine levels of nesting.
// This one gives the same bytes without that work.
import { Parts, type Bytes } from '#contracts';
import { replace } from './modules.js';
import { joinRequest } from './request-buffers.js';

const SCRATCH_BYTES = 96;

/**
 * It takes its scratch space from Node's pool, and refers to large parts until the whole is asked for.
 * The `write…` methods that are missing here are inherited from kafkajs's own, and write to `buf` at `offset`.
 */
class Encoder {
  buf = Buffer.allocUnsafe(SCRATCH_BYTES);
  offset = 0;
  private parts: Bytes[] = [];
  private partsLength = 0;

  get buffer(): Buffer {
    this.seal();
    const [only, another] = this.parts;
    const whole = Buffer.isBuffer(only) && !another ? only : joinRequest(new Parts(this.parts));
    this.parts = [whole];
    return whole;
  }

  size(): number {
    return this.partsLength + this.offset;
  }

  ensureAvailable(length: number): void {
    if (this.offset + length <= this.buf.length) return;
    this.seal();
    this.buf = Buffer.allocUnsafe(length + SCRATCH_BYTES);
  }

  writeBufferInternal(bytes: Buffer, length = bytes.length): void {
    if (length > SCRATCH_BYTES) return this.refer(length === bytes.length ? bytes : bytes.subarray(0, length));
    this.ensureAvailable(length);
    for (let at = 0; at < length; at++) this.buf[this.offset++] = bytes[at]!;
  }

  /** Appends bytes without copying them. */
  refer(part: Bytes): void {
    this.seal();
    this.parts.push(part);
    this.partsLength += part.length;
  }

  writeUVarInt(value: number): this {
    this.ensureAvailable(5);
    for (value >>>= 0; value > 0x7f; value >>>= 7) this.buf[this.offset++] = (value & 0x7f) | 0x80;
    this.buf[this.offset++] = value;
    return this;
  }

  writeEncoder({ parts, buf, offset }: Encoder): this {
    for (const part of parts) this.refer(part);
    this.writeBufferInternal(buf, offset);
    return this;
  }

  writeEncoderArray(encoders: Encoder[]): this {
    for (const encoder of encoders) this.writeEncoder(encoder);
    return this;
  }

  /** Moves what is in the scratch space to the list of parts. */
  private seal(): void {
    if (this.offset === 0) return;
    this.parts.push(this.buf.subarray(0, this.offset));
    this.partsLength += this.offset;
    this.buf = this.buf.subarray(this.offset);
    this.offset = 0;
  }
}

interface WholeEncoder extends Encoder {
  writeString(text: string | null): this;
  writeInt16(value: number): this;
  writeInt32(value: number): this;
}

export const newEncoder = () => new Encoder() as WholeEncoder;

replace<typeof Encoder>('protocol/encoder', (Original) => {
  Object.setPrototypeOf(Encoder.prototype, Original.prototype);
  return Object.setPrototypeOf(Encoder, Original);
});
