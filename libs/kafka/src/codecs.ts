import { decompress as decompressZstd } from 'fzstd';
import kafkajs from 'kafkajs';
import { compressFrameSync, decompressFrameSync } from 'lz4-napi';
import { uncompressSync } from 'snappy';

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEAD_BYTES = 16;

/** Java clients frame snappy in blocks, each behind its length. librdkafka sends one bare block. */
function decompressSnappy(bytes: Buffer): Buffer {
  const inflate = (block: Buffer) => uncompressSync(block, { asBuffer: true }) as Buffer;
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return inflate(bytes);
  const blocks = [];
  for (let at = XERIAL_HEAD_BYTES; at < bytes.length;) {
    const start = at + 4;
    at = start + bytes.readUInt32BE(at);
    blocks.push(inflate(bytes.subarray(start, at)));
  }
  return Buffer.concat(blocks);
}

const { CompressionCodecs, CompressionTypes } = kafkajs;

// gzip is built in. Of the four, we write only lz4.
CompressionCodecs[CompressionTypes.LZ4] = () => ({
  compress: ({ buffer }: { buffer: Buffer }) => compressFrameSync(buffer),
  decompress: (bytes: Buffer) => decompressFrameSync(bytes),
});
CompressionCodecs[CompressionTypes.Snappy] = () => ({ decompress: decompressSnappy });
CompressionCodecs[CompressionTypes.ZSTD] = () => ({
  decompress: (bytes: Buffer) => Buffer.from(decompressZstd(bytes)),
});
