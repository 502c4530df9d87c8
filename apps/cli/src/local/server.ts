import { closeSync, existsSync, openSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../setup.js';
import { endLeftover, recordPid } from './pid-file.js';
import { lastLines } from './run.js';
import { tether, type Tethered } from './tether.js';

const START_MS = 180_000;
const STOP_MS = 20_000;

export interface ServerSpec {
  name: string;
  /** Holds the server's log and pid file. */
  dir: string;
  command: string;
  args: string[];
  stopSignal: 'TERM' | 'INT';
  /** What the log says once clients are served. */
  readyLine: RegExp;
  /** Beside this process's own variables. */
  env?: Record<string, string>;
  user?: { uid: number; gid: number };
  /** Passed on as descriptor 3. */
  descriptor?: number;
  beforeStart?: () => void;
}

export const endLeftoverServer = (dir: string, signal: NodeJS.Signals): Promise<void> =>
  endLeftover(join(dir, 'pid'), signal);

/** A server's process, which can be stopped and started again on the same data. */
export class Server {
  private running: Tethered | undefined;

  constructor(private readonly spec: ServerSpec) {}

  get pid(): number | undefined {
    return this.running?.child.pid;
  }

  /** Resolves when the present process ends. */
  get exited(): Promise<unknown> {
    return this.running?.exited ?? Promise.resolve();
  }

  async start(): Promise<void> {
    if (this.running) return;
    const { name, dir, command, args, stopSignal, readyLine, env, user, descriptor, beforeStart } = this.spec;
    beforeStart?.();
    const logFile = join(dir, 'server.log');
    if (existsSync(logFile)) renameSync(logFile, join(dir, 'previous.log'));
    const log = openSync(logFile, 'a');
    const running = tether(command, args, stopSignal, {
      ...user,
      env: { ...env, ...process.env },
      cwd: '/',
      stdio: ['ignore', log, log, descriptor ?? 'ignore'],
    });
    closeSync(log);
    this.running = running;
    void running.exited.then(() => (this.running = undefined));
    recordPid(join(dir, 'pid'), running.child.pid!);

    const logged = () => readFileSync(logFile, 'utf8');
    for (const deadline = Date.now() + START_MS; !readyLine.test(logged()); await sleep(40))
      if (this.running !== running || Date.now() > deadline) {
        await this.kill();
        throw new SetupError(`${name} did not start. The end of ${logFile}:\n${lastLines(logged())}`);
      }
  }

  /** Resolves once the process has ended, or at once for a signal that only suspends or resumes it. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (signal === 'SIGSTOP' || signal === 'SIGCONT') this.running?.child.kill(signal);
    else await this.running?.end(signal, STOP_MS);
  }

  stop(): Promise<void> {
    return this.kill(`SIG${this.spec.stopSignal}`);
  }
}
