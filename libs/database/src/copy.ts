import { mostBytesOf } from '#contracts';
import { SpareBuffers } from '#runtime';

/** The signature of COPY's binary format, no flags, and no extension. */
const FILE_HEAD = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0);
const WORD = 2 ** 32;
const [TEXT_OID, JSONB_VERSION] = [25, 1];
/** Up to this length, a loop copies ASCII text faster than a call into Node does. */
const SHORT_TEXT = 64;
const LAST_ASCII = 127;

const buffers = new SpareBuffers();

/** The values of each row that a binary `COPY` has written. None may be null. */
export function readCopiedRows(bytes: Buffer): Buffer[][] {
  const rows: Buffer[][] = [];
  let at = FILE_HEAD.length;
  while (bytes.readInt16BE(at) >= 0) {
    const columns = bytes.readInt16BE(at);
    const row: Buffer[] = [];
    at += 2;
    while (row.length < columns) {
      const end = at + 4 + bytes.readInt32BE(at);
      row.push(bytes.subarray(at + 4, end));
      at = end;
    }
    rows.push(row);
  }
  return rows;
}

/**
 * Rows in the binary format of `COPY`, which Postgres stores in half the time of a bulk `INSERT`. Start each with
 * {@link row}, and give its values in the order and with the types of `columns`.
 */
export class CopyRows {
  private bytes: Buffer;
  private at: number;

  constructor(
    private readonly table: string,
    private readonly columns: readonly string[],
    expectedBytes: number,
  ) {
    this.bytes = buffers.take(FILE_HEAD.length + expectedBytes);
    this.at = FILE_HEAD.copy(this.bytes);
  }

  get statement(): string {
    return `COPY ${this.table} (${this.columns.join()}) FROM STDIN (FORMAT binary)`;
  }

  row(): this {
    this.at = this.room(2).writeInt16BE(this.columns.length, this.at);
    return this;
  }

  boolean(value: boolean): this {
    this.at = this.field(1).writeInt8(Number(value), this.at);
    return this;
  }

  smallint(value: number | null | undefined): this {
    if (value === null || value === undefined) return this.null();
    this.at = this.field(2).writeInt16BE(value, this.at);
    return this;
  }

  integer(value: number): this {
    this.at = this.field(4).writeInt32BE(value, this.at);
    return this;
  }

  bigint(value: number): this {
    return this.product(value, 1);
  }

  timestamptz(milliseconds: number): this {
    return this.product(Math.round(milliseconds) - POSTGRES_EPOCH_MS, 1000);
  }

  bytea(value: Buffer): this {
    const bytes = this.field(value.length);
    this.at += value.copy(bytes, this.at);
    return this;
  }

  text(value: string | undefined): this {
    if (value === undefined) return this.null();
    const start = this.open(mostBytesOf(value));
    this.at += this.copyShortAscii(value) || this.bytes.write(value, this.at);
    return this.close(start);
  }

  jsonb(json: string): this {
    const start = this.open(1 + mostBytesOf(json));
    this.bytes[this.at++] = JSONB_VERSION;
    this.at += this.bytes.write(json, this.at);
    return this.close(start);
  }

  textArray(values: readonly string[] | null | undefined): this {
    if (!values) return this.null();
    const start = this.open(20);
    // One dimension, no nulls, the elements' type, their number, and the first one's index.
    for (const word of [1, 0, TEXT_OID, values.length, 1]) this.at = this.bytes.writeInt32BE(word, this.at);
    for (const value of values) this.text(value);
    return this.close(start);
  }

  /** All rows, with the mark of their end. */
  finish(): Buffer {
    const end = this.room(2).writeInt16BE(-1, this.at);
    return this.bytes.subarray(0, end);
  }

  /** Lets later rows use this buffer. Call it once Postgres has confirmed these, and use them no more. */
  release(): void {
    buffers.release(this.bytes);
  }

  /** Gives the number of bytes, or 0 for any other text. */
  private copyShortAscii(text: string): number {
    if (text.length > SHORT_TEXT) return 0;
    const { bytes, at } = this;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > LAST_ASCII) return 0;
      bytes[at + index] = code;
    }
    return text.length;
  }

  /** A 64-bit integer, worked out in halves: it may not fit a double, and a BigInt is slow to make. */
  private product(value: number, factor: number): this {
    const high = Math.floor(value / WORD);
    const low = (value - high * WORD) * factor;
    this.field(8).writeInt32BE(high * factor + Math.floor(low / WORD), this.at);
    this.at = this.bytes.writeUInt32BE(low % WORD, this.at + 4);
    return this;
  }

  private null(): this {
    this.at = this.room(4).writeInt32BE(-1, this.at);
    return this;
  }

  private field(length: number): Buffer {
    this.at = this.room(4 + length).writeInt32BE(length, this.at);
    return this.bytes;
  }

  /** Begins a field whose length {@link close} fills in. */
  private open(mostBytes: number): number {
    this.field(mostBytes);
    return this.at;
  }

  private close(start: number): this {
    this.bytes.writeInt32BE(this.at - start, start - 4);
    return this;
  }

  private room(length: number): Buffer {
    if (this.at + length > this.bytes.length) this.bytes = Buffer.concat([this.bytes], 2 * (this.at + length));
    return this.bytes;
  }
}
