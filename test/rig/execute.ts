import { spawn, type SpawnOptionsWithoutStdio } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

export interface Executed {
  code: number | null;
  stdout: string;
  stderr: string;
}

export type ExecuteOptions = SpawnOptionsWithoutStdio & { input?: string | Buffer };

/** Runs a program to its end. A non-zero exit code is a result, not an error. */
export async function execute(command: string, args: string[], options: ExecuteOptions = {}): Promise<Executed> {
  const child = spawn(command, args, options);
  child.stdin.on('error', () => undefined).end(options.input);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code: child.exitCode, stdout, stderr };
}
