import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

export const IS_ROOT = process.getuid?.() === 0;

export const PACKAGE_DIR = dirname(createRequire(import.meta.url).resolve('cartwire/package.json'));
export const CARTWIRE_BIN = join(PACKAGE_DIR, 'bin/cartwire.js');

/** Downloads, shared by every checkout. Root's are not in its home, where the Postgres user could not run them. */
export const CACHE_DIR = join(
  process.env.XDG_CACHE_HOME || (IS_ROOT ? '/var/cache' : join(homedir(), '.cache')),
  'cartwire',
);
