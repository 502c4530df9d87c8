import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import type { Socket } from 'node:net';

type Stdio = ('ignore' | 'pipe' | 'ipc' | number)[];

export interface Tethered {
  child: ChildProcess;
  /** Resolves with the exit code, or null after a signal. */
  exited: Promise<number | null>;
  /** Sends the signal and waits for the end, which is forced after `graceMs`. */
  end(signal: NodeJS.Signals, graceMs?: number): Promise<number | null>;
}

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
  options: Omit<SpawnOptions, 'stdio'> & { stdio: Stdio },
): Tethered {
  const fd = options.stdio.length;
  const script = `( (read _ <&${fd} || kill -${orphanSignal} $$) >/dev/null 2>&1 & ); exec "$@" ${fd}<&-`;
  const child = spawn('/bin/sh', ['-c', script, 'cartwire', command, ...args], {
    ...options,
    detached: true,
    stdio: [...options.stdio, 'pipe'],
  });
  const line = child.stdio[fd] as Socket;
  line.on('error', () => undefined);
  const exited = new Promise<number | null>((resolve) =>
    child.once('exit', (code) => line.end('\n', () => resolve(code))),
  ).finally(() => alive.delete(program));
  const end = (signal: NodeJS.Signals, graceMs = 45_000) => {
    child.kill(signal);
    const timer = setTimeout(() => child.kill('SIGKILL'), graceMs);
    return exited.finally(() => clearTimeout(timer));
  };
  const program: Tethered = { child, exited, end };
  alive.set(program, `SIG${orphanSignal}`);
  return program;
}
