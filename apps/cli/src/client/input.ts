import { TextDecoder } from 'node:util';

/** Drops a byte order mark, and throws on bad bytes. PowerShell writes UTF-16, and says so in the first two bytes. */
export const decoderFor = (start: Buffer): TextDecoder =>
  new TextDecoder(start[0] === 0xff && start[1] === 0xfe ? 'utf-16le' : 'utf-8', { fatal: true });

export const decodeFile = (bytes: Buffer): string => decoderFor(bytes).decode(bytes);
