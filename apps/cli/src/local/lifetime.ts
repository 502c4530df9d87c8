import { Timers } from '../../../../libs/runtime/src/timers.js';
import { endAllTethered } from './tether.js';

const NPM_RUNS = ['start', 'demo', 'npx'];

/** Resolves when this process is told to stop. Later signals change nothing: Ctrl-C under npm arrives twice. */
function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
    // A closed terminal or pipe must not end us before the servers.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => resolve());
    // npm passes SIGINT and SIGTERM on, but can do nothing about being killed.
    const parent = process.ppid;
    if (NPM_RUNS.includes(process.env.npm_lifecycle_event ?? ''))
      new Timers().every('watch for the end of npm', 500, () => process.ppid !== parent && resolve());
  });
}

type Cleanup = () => unknown;

/** What a long-running command has to undo, in the reverse order. */
export class Lifetime {
  ending = false;
  private readonly cleanups: Cleanup[] = [];

  atEnd(cleanup: Cleanup): void {
    this.cleanups.unshift(cleanup);
  }

  /** Runs `start`, stays until interrupted, even halfway through it, then cleans up and ends the process. */
  static async run(start: (lifetime: Lifetime) => Promise<unknown>): Promise<never> {
    const lifetime = new Lifetime();
    const interrupted = interruption();
    try {
      await Promise.race([start(lifetime).then(() => interrupted), interrupted]);
    } finally {
      lifetime.ending = true;
      for (const cleanup of lifetime.cleanups) await cleanup();
      await endAllTethered();
    }
    process.exit(0);
  }
}
