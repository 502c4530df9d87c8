import type { SpawnOptions } from 'node:child_process';
import { tether } from '../../../apps/cli/src/local/tether.js';

export interface Daemon {
  output(): string;
  exited: Promise<number | null>;
  end(signal?: NodeJS.Signals): Promise<number | null>;
}

const started: Daemon[] = [];

/** Starts a program in the background. It ends with {@link endDaemons} at the latest. */
export function daemon(command: string, args: string[], options: Pick<SpawnOptions, 'env' | 'cwd'> = {}): Daemon {
  const { child, exited, end } = tether(command, args, 'KILL', { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout!, child.stderr!]) stream.on('data', (text) => (output += text));
  started.push({ output: () => output, exited, end: (signal = 'SIGKILL') => end(signal) });
  return started.at(-1)!;
}

export const endDaemons = (): Promise<unknown> => Promise.all(started.splice(0).map(({ end }) => end()));
