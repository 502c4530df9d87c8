import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { SetupError } from '../setup.js';

export const lastLines = (text: string, count = 15): string => text.trimEnd().split('\n').slice(-count).join('\n');

/** Runs a program to its end and gives its output. A failure carries the end of that output. */
export async function run(command: string, args: string[], options: SpawnOptions = {}): Promise<string> {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const end = () => child.kill();
  process.once('exit', end);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', (text) => (output += text));
  const [code] = (await once(child, 'close').finally(() => process.off('exit', end))) as [number | null];
  if (code !== 0) throw new SetupError(`${basename(command)} failed:\n${lastLines(output)}`);
  return output;
}

/** Progress goes to standard error, so that standard output stays what a command produces. */
export const progress = (message: string): void => void process.stderr.write(`${message}\n`);
