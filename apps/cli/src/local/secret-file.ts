import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** The secret in a file that only its owner can read. It is made on first use. */
export function secretInFile(file: string): string {
  const kept = existsSync(file) && readFileSync(file, 'utf8').trim();
  if (kept) return kept;
  const secret = randomBytes(24).toString('hex');
  writeFileSync(file, `${secret}\n`, { mode: 0o600, flush: true });
  return secret;
}
