import { createInterface } from 'node:readline';
import { CARTWIRE_BIN } from './paths.js';
import { tether, type Tethered } from './tether.js';

export interface ServeProcess extends Tethered {
  /** Resolves once every service in it is ready, and rejects if it ends before that. */
  ready: Promise<{ opsPort?: number }>;
}

export interface ServeOptions {
  env: NodeJS.ProcessEnv;
  nodeFlags?: string[];
  /** Gets each line of output. Without it the output is this process's own. */
  onLine?: (line: string) => void;
}

/** Forks `cartwire serve`. Orphaned, it is killed outright: that loses nothing, and frees its ports at once. */
export function forkServices(names: readonly string[], { env, nodeFlags = [], onLine }: ServeOptions): ServeProcess {
  const forked = tether(process.execPath, [...nodeFlags, CARTWIRE_BIN, 'serve', ...names], 'KILL', {
    env,
    stdio: ['ignore', onLine ? 'pipe' : 1, onLine ? 'pipe' : 2, 'ipc'],
  });
  const { child, exited } = forked;
  if (onLine) for (const input of [child.stdout!, child.stderr!]) createInterface({ input }).on('line', onLine);
  const ready = new Promise<{ opsPort?: number }>((resolve, reject) => {
    child.once('message', resolve);
    void exited.then(() => reject(new Error(`${names.join(', ')} ended before being ready`)));
  });
  return { ...forked, ready };
}
