import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_DIR } from '../../apps/cli/src/local/paths.js';
import { execute } from './execute.js';
import { scratchDir } from './servers.js';

/** What this commit stored must open in every later version. */
const RELEASED_COMMIT = '8c7ef3e';

export interface Released {
  /** Its `bin/cartwire.js`. */
  bin: string;
  remove(): void;
}

async function run(cwd: string, command: string, ...args: string[]): Promise<void> {
  const { code, stderr } = await execute(command, args, { cwd });
  if (code !== 0) throw new Error(`Cannot build the other commit, as ${command} failed:\n${stderr}`);
}

type Lock = Record<string, { version?: string; dependencies?: Record<string, string> } | undefined>;

const lockIn = (dir: string): Lock =>
  (JSON.parse(readFileSync(join(dir, 'package-lock.json'), 'utf8')) as { packages: Lock }).packages;

function dependenciesAreUnchanged(dir: string): boolean {
  const [then, now] = [lockIn(dir), lockIn(PACKAGE_DIR)];
  const paths = [...Object.keys(then['']!.dependencies!), '@swc/core'].map((name) => `node_modules/${name}`);
  return paths.every((path) => then[path]?.version === now[path]?.version);
}

export const buildReleased = (): Promise<Released> => buildCommit(RELEASED_COMMIT);

/** Builds a commit, without its dashboard, in a temporary folder. The checkout must have its history. */
export async function buildCommit(commit: string): Promise<Released> {
  const scratch = scratchDir();
  const [dir, archive] = [join(scratch.path, 'cartwire'), join(scratch.path, 'source.tar')];
  try {
    mkdirSync(dir);
    await run(PACKAGE_DIR, 'git', 'archive', '--output', archive, commit, '.', ':!apps/dashboard');
    await run(dir, 'tar', '-xf', archive);
    // Without this link, its build installs the versions that it was released with.
    if (dependenciesAreUnchanged(dir)) symlinkSync(join(PACKAGE_DIR, 'node_modules'), join(dir, 'node_modules'));
    await run(dir, process.execPath, 'scripts/build.js');
  } catch (error) {
    scratch.remove();
    throw error;
  }
  return { bin: join(dir, 'bin/cartwire.js'), remove: () => scratch.remove() };
}
