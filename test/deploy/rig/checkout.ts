import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnv, PACKAGE_DIR } from '../../rig/index.js';
import { succeed, tool } from './tools.js';

/** Copies the files that a clone would have, uncommitted changes included. */
export async function copyCheckout(target: string): Promise<string> {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = (await succeed(await tool('git'), listing, { cwd: PACKAGE_DIR })).split('\0').filter(Boolean);
  for (const file of files)
    if (existsSync(join(PACKAGE_DIR, file))) cpSync(join(PACKAGE_DIR, file), join(target, file));
  return target;
}

/** The environment of a shell that is neither inside an npm script nor has this checkout's programs in reach. */
export function shellEnv(...firstOnPath: string[]): NodeJS.ProcessEnv {
  const env = cleanEnv();
  const path = env.PATH!.split(':').filter((folder) => !folder.endsWith('node_modules/.bin'));
  const inherited = Object.entries(env).filter(([name]) => !/^npm_(?!config_(registry|cafile|.*proxy)$)/.test(name));
  // These spare npm its questions to the registry, and change nothing that it installs from a lock file.
  const quick = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_prefer_offline: 'true' };
  return { ...Object.fromEntries(inherited), ...quick, PATH: [...firstOnPath, ...path].join(':') };
}
