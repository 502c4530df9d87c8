import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_DIR } from '../../apps/cli/src/local/paths.js';

/** The code blocks of one language on a page of docs/, so that tests run what readers copy. */
export function codeIn(page: string, language: string): string[] {
  const blocks = readFileSync(join(PACKAGE_DIR, 'docs', page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...blocks].filter(([, marked]) => marked === language).map(([, , code]) => code!);
}
