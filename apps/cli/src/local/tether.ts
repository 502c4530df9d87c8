import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { SetupError } from '../setup.js';

export interface Tethered {
  child: ChildProcess;
  /** Resolves with the exit code, or null after a signal. */
  exited: Promise<number | null>;
  /** Sends the signal and waits for the end, which is forced after `graceMs`. */
  end(signal: NodeJS.Signals, graceMs?: number): Promise<number | null>;
}

const exitOf = (child: ChildProcess) => new Promise<number | null>((resolve) => child.once('exit', resolve));

const alive = new Map<Tethered, NodeJS.Signals>();

/** Ends every tethered program, those that are started meanwhile too. */
export async function endAllTethered(): Promise<void> {
  while (alive.size > 0) await Promise.all([...alive].map(([program, signal]) => program.end(signal, 20_000)));
}

/**
 * Starts a program that cannot outlive this process, even a kill -9 of it: a shell waits on a pipe from here, and
 * sends `orphanSignal` if the pipe closes without a word. The program has a process group of its own, so Ctrl-C
 * reaches only us, and we stop things in order.
 */
export function tether(
  command: string,
  args: string[],
  orphanSignal: 'TERM' | 'INT' | 'KILL',
  options: SpawnOptions,
): Tethered {
  const child = spawn(command, args, { ...options, detached: true });
  // A program that cannot be run has no id at once, and an error only later.
  child.on('error', () => undefined);
  if (child.pid === undefined) throw new SetupError(`Could not run ${command}.`);
  const watcher = spawn('/bin/sh', ['-c', `read _ || kill -${orphanSignal} ${child.pid}`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watcher.stdin.on('error', () => undefined);
  child.once('exit', () => watcher.stdin.end('\n'));
  const exited = Promise.all([exitOf(child), exitOf(watcher)]).then(([code]) => {
    alive.delete(program);
    return code;
  });
  const end = (signal: NodeJS.Signals, graceMs = 45_000) => {
    child.kill(signal);
    const timer = setTimeout(() => child.kill('SIGKILL'), graceMs);
    return exited.finally(() => clearTimeout(timer));
  };
  const program: Tethered = { child, exited, end };
  alive.set(program, `SIG${orphanSignal}`);
  return program;
}
