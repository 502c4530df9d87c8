// Kafka's four codecs. None makes more bytes than it is allowed to, whatever its input claims or contains.
import { gunzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import { decompressFrameSync } from 'lz4-napi';
import { uncompressSync } from 'snappy';

export class TooLargeError extends Error {}

type Inflate = (bytes: Buffer, limit: number) => Buffer;

function checkSize(size: number, limit: number): void {
  if (size > limit) throw new TooLargeError();
}

const inflateGzip: Inflate = (bytes, limit) => {
  try {
    return gunzipSync(bytes, { maxOutputLength: limit, chunkSize: 64 << 10 });
  } catch (error) {
    throw (error as { code?: string }).code === 'ERR_BUFFER_TOO_LARGE' ? new TooLargeError() : error;
  }
};

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEAD_BYTES = 16;

/** Java clients frame snappy in blocks, each behind its length. librdkafka sends one bare block. */
function snappyBlocks(bytes: Buffer): Buffer[] {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return [bytes];
  const blocks = [];
  for (let at = XERIAL_HEAD_BYTES; at < bytes.length;) {
    const start = at + 4;
    at = start + bytes.readUInt32BE(at);
    blocks.push(bytes.subarray(start, at));
  }
  return blocks;
}

/** A block begins with its inflated size, seven bits to a byte. */
function snappySize(block: Buffer): number {
  let size = 0;
  for (let at = 0, byte = 0x80; byte >= 0x80; at++) {
    byte = block.readUInt8(at);
    size += (byte & 0x7f) * 128 ** at;
  }
  return size;
}

const inflateSnappy: Inflate = (bytes, limit) => {
  const blocks = snappyBlocks(bytes);
  checkSize(
    blocks.reduce((size, block) => size + snappySize(block), 0),
    limit,
  );
  return Buffer.concat(blocks.map((block) => uncompressSync(block, { asBuffer: true }) as Buffer));
};

/** Adds up the lengths of a block's literals and matches, without copying either. */
function lz4BlockSize(block: Buffer): number {
  let [at, size] = [0, 0];
  const lengthFrom = (nibble: number) => {
    let length = nibble;
    // A full nibble is continued in the next byte, and so is each full byte.
    for (let isContinued = nibble === 15; isContinued;) {
      const byte = block.readUInt8(at++);
      length += byte;
      isContinued = byte === 255;
    }
    return length;
  };
  while (at < block.length) {
    const token = block[at++]!;
    const literals = lengthFrom(token >> 4);
    size += literals;
    at += literals + 2;
    if (at <= block.length) size += 4 + lengthFrom(token & 15);
  }
  return size;
}

const LZ4_FLAGS = { blockChecksums: 0x10, contentSize: 0x08, contentChecksum: 0x04, dictionary: 0x01 };
const LZ4_STORED = 2 ** 31;

const inflateLz4: Inflate = (bytes, limit) => {
  if (bytes.readUInt32LE() !== 0x184d2204) throw new Error('it is no lz4 frame');
  const bytesFor = (flag: keyof typeof LZ4_FLAGS, length: number) => (bytes[4]! & LZ4_FLAGS[flag] ? length : 0);
  const blockLimit = 2 ** (8 + 2 * ((bytes.readUInt8(5) >> 4) & 7));
  const blocks: { data: Buffer; stored: boolean }[] = [];
  let at = 7 + bytesFor('contentSize', 8) + bytesFor('dictionary', 4);
  for (let head = bytes.readUInt32LE(at); head !== 0; head = bytes.readUInt32LE(at)) {
    const data = bytes.subarray(at + 4, at + 4 + (head % LZ4_STORED));
    blocks.push({ data, stored: head >= LZ4_STORED });
    at += 4 + data.length + bytesFor('blockChecksums', 4);
  }
  // Most frames have too few blocks to pass the limit, and need not be measured.
  if (blocks.length * blockLimit > limit)
    checkSize(
      blocks.reduce((size, { data, stored }) => size + (stored ? data.length : lz4BlockSize(data)), 0),
      limit,
    );
  return decompressFrameSync(bytes.subarray(0, at + 4 + bytesFor('contentChecksum', 4)));
};

const ZSTD_BLOCK_BYTES = 128 << 10;
/** fzstd moves its whole window for each block. This much moving takes a few tenths of a second. */
const ZSTD_MOVED_BYTES = 2 ** 31;

/** fzstd allocates the window that a frame asks for, up to 2 GB. This narrows each to what its frame can fill. */
function narrowZstdWindows(frames: Buffer, limit: number): void {
  for (let at = 0, moved = 0; at < frames.length;) {
    if (frames.readUInt32LE(at) !== 0xfd2fb528) throw new Error('it is no zstd frame');
    const flags = frames.readUInt8(at + 4);
    const windowAt = flags & 0x20 ? undefined : at + 5;
    const sizeBytes = [windowAt ? 0 : 1, 2, 4, 8][flags >> 6]!;
    at += (windowAt ? 6 : 5) + [0, 1, 2, 4][flags & 3]!;
    const declared = frames.subarray(at, at + sizeBytes).reduceRight((size, byte) => size * 256 + byte, 0);
    at += sizeBytes;
    checkSize(declared, limit);
    let blocks = 0;
    for (let head = 0; !(head & 1); blocks++) {
      head = frames.readUIntLE(at, 3);
      const repeatsOneByte = ((head >> 1) & 3) === 1;
      at += 3 + (repeatsOneByte ? 1 : head >> 3);
    }
    at += flags & 4;
    const neededExponent = Math.ceil(Math.log2(Math.min(limit, blocks * ZSTD_BLOCK_BYTES))) - 10;
    if (windowAt) frames[windowAt] = Math.min(frames[windowAt]!, neededExponent << 3);
    moved += blocks * (windowAt ? 2 ** (10 + (frames[windowAt]! >> 3)) : declared);
    checkSize(moved, ZSTD_MOVED_BYTES);
  }
}

const inflateZstd: Inflate = (bytes, limit) => {
  const frames = Buffer.from(bytes);
  narrowZstdWindows(frames, limit);
  const blocks: Uint8Array[] = [];
  let size = 0;
  new Decompress((block) => {
    size += block.length;
    checkSize(size, limit);
    blocks.push(block);
  }).push(frames, true);
  return Buffer.concat(blocks);
};

/** By the codec's number in a record batch. Each throws {@link TooLargeError} rather than pass `limit`. */
export const CODECS: readonly (Inflate | undefined)[] = [
  undefined,
  inflateGzip,
  inflateSnappy,
  inflateLz4,
  inflateZstd,
];
