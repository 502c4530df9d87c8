import { createRequire } from 'node:module';

export const VERSION = (createRequire(import.meta.url)('cartwire/package.json') as { version: string }).version;
