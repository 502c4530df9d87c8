// kafkajs can write only gzip, and we write lz4. Reading needs no entry here: `fetch-decoding.ts` knows all codecs.
import kafkajs from 'kafkajs';
import { compressFrameSync } from 'lz4-napi';

kafkajs.CompressionCodecs[kafkajs.CompressionTypes.LZ4] = () => ({
  compress: ({ buffer }: { buffer: Buffer }) => compressFrameSync(buffer),
});
