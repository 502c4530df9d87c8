import { createInterface } from 'node:readline';
import { SetupError } from '../setup.js';
import { CARTWIRE_BIN } from './paths.js';
import { tether, type Tethered } from './tether.js';

export interface ServeProcess extends Tethered {
  /** Resolves once every service in it is ready, and rejects if it ends before that. */
  ready: Promise<{ opsPort?: number }>;
}

export interface ServeOptions {
  env: NodeJS.ProcessEnv;
  /** Another version's `bin/cartwire.js`. */
  bin?: string;
  nodeFlags?: string[];
  /** Has the process load its code, then wait for a message with the rest of its environment. */
  waitForEnv?: boolean;
  /** Gets each line of output. Without it the output is this process's own. */
  onLine?: (line: string) => void;
}

/** Forks `cartwire serve`. Orphaned, it is killed outright: that loses nothing, and frees its ports at once. */
export function forkServices(names: readonly string[], options: ServeOptions): ServeProcess {
  const { env, bin = CARTWIRE_BIN, nodeFlags = [], waitForEnv, onLine } = options;
  const args = [...nodeFlags, bin, 'serve', ...names, ...(waitForEnv ? ['--wait-for-env'] : [])];
  const forked = tether(process.execPath, args, 'KILL', {
    env,
    stdio: ['ignore', onLine ? 'pipe' : 1, onLine ? 'pipe' : 2, 'ipc'],
  });
  const { child, exited } = forked;
  if (onLine) for (const input of [child.stdout!, child.stderr!]) createInterface({ input }).on('line', onLine);
  const ready = new Promise<{ opsPort?: number }>((resolve, reject) => {
    child.once('message', resolve);
    void exited.then(() => reject(new SetupError(`The process of ${names.join(', ')} ended before it was ready`)));
  });
  return { ...forked, ready };
}
