import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SetupError } from '../setup.js';
import { CACHE_DIR, IS_ROOT } from './paths.js';
import { progress, run } from './run.js';

export interface Program {
  command: string;
  /** How a person would name what is needed. */
  title?: string;
  debian?: string[];
  conda?: string[];
  brew?: string;
  /** Places to look before and after `PATH`. */
  preferred?: string[];
  elsewhere?: () => string[];
  /** Refuses a copy that will not do, such as an old version. */
  accepts?: (path: string) => boolean | Promise<boolean>;
  /** Wraps the installation from Debian. */
  aroundApt?: (install: () => Promise<unknown>) => Promise<unknown>;
}

const PATH = () => (process.env.PATH ?? '').split(delimiter).filter(Boolean);
const onPath = (command: string) => PATH().some((folder) => existsSync(join(folder, command)));
const condaDirOf = ({ command, conda }: Program) => join(CACHE_DIR, 'conda', conda?.[0]?.split(/[=<>]/)[0] ?? command);

/** The `bin` of each folder in `parent`, highest version first. */
export const binsIn = (parent: string): string[] =>
  (existsSync(parent) ? readdirSync(parent) : [])
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'));

async function find(program: Program): Promise<string | undefined> {
  const { command, preferred = [], elsewhere, accepts = () => true } = program;
  for (const folder of [...preferred, ...PATH(), ...(elsewhere?.() ?? []), join(condaDirOf(program), 'bin')]) {
    const path = join(folder, command);
    if (existsSync(path) && (await accepts(path))) return path;
  }
  return undefined;
}

async function fromDebian({ debian = [], aroundApt = (install) => install() }: Program): Promise<void> {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const apt = (...args: string[]) => run('apt-get', ['-o', 'DPkg::Lock::Timeout=300', ...args], { env });
  // Another apt may hold the lists, or one source may be down: what is there may still do.
  await apt('update').catch(() => undefined);
  await aroundApt(() => apt('install', '--yes', '--no-install-recommends', ...debian));
}

function installers(program: Program): [source: string, install: () => Promise<unknown>][] {
  const { debian, conda } = program;
  const manager = ['micromamba', 'mamba', 'conda'].find(onPath);
  const create = ['create', '--yes', '--prefix', condaDirOf(program), '--override-channels', '-c', 'conda-forge'];
  const found: ReturnType<typeof installers> = [];
  if (debian && IS_ROOT && onPath('apt-get')) found.push(['apt', () => fromDebian(program)]);
  if (conda && manager) found.push(['conda-forge', () => run(manager, [...create, ...conda])]);
  return found;
}

function installLine(program: Program): string {
  const { debian, conda = [], brew } = program;
  if (brew && process.platform === 'darwin') return `brew install ${brew}`;
  if (debian) return `sudo apt-get install ${debian.join(' ')}`;
  return `micromamba create -p ${condaDirOf(program)} -c conda-forge ${conda.join(' ')}`;
}

async function install(program: Program): Promise<string> {
  const title = program.title ?? program.command;
  let failure = '';
  for (const [source, attempt] of installers(program)) {
    if (await find(program)) break;
    progress(`Installing ${title} from ${source}…`);
    await attempt().catch((error: Error) => (failure = `${error.message}\n`));
  }
  const path = await find(program);
  if (!path) throw new SetupError(`${failure}${title} is missing. Install it with:\n  ${installLine(program)}`);
  return path;
}

let lastInstall: Promise<unknown> = Promise.resolve();

/** The path of a program. One that is missing is installed, one at a time, or else named with its install line. */
export async function locate(program: Program): Promise<string> {
  const found = await find(program);
  if (found) return found;
  const installing = lastInstall.then(() => install(program));
  lastInstall = installing.catch(() => undefined);
  return installing;
}
