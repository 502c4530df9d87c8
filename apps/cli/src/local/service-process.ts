import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { endLeftover, recordPid } from './pid-file.js';
import { forkServices, type ServeProcess } from './fork-services.js';

export const NODE_FLAGS = [
  // V8's young generation is made large enough to outlast a round trip to Kafka, so that few objects become old.
  ...['--min-semi-space-size=32', '--max-semi-space-size=32'],
  // Five busy programs share the cores here. A collection would wait for helper threads that have none.
  ...['--no-parallel-scavenge', '--v8-pool-size=1'],
  // While a function is optimized, events wait for that core. Less inlining makes each such wait shorter.
  '--max-inlined-bytecode-size-cumulative=300',
  // At a calm rate Node.js 20 would go on optimizing for a minute. Later versions have another flag, and a quicker tier.
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=40000'] : []),
];

/** Names the `up` that has the data folder. Every other such file there names a process of services. */
export const LOCK_FILE = 'up.pid';

const pidFileOf = (dir: string, names: string[]) => join(dir, `${names.join('+')}.pid`);

/** Goes by the files, since the release that left them may have divided the services differently. */
export async function endLeftoverServices(dir: string): Promise<void> {
  const files = readdirSync(dir).filter((file) => file.endsWith('.pid') && file !== LOCK_FILE);
  await Promise.all(files.map((file) => endLeftover(join(dir, file), 'SIGKILL')));
}

/** One process of services. It is forked at once, so that it loads its code while the servers start. */
export class ServiceProcess {
  private forked!: ServeProcess;

  constructor(
    readonly names: string[],
    private readonly env: NodeJS.ProcessEnv,
    private readonly dir: string,
  ) {
    this.fork();
  }

  get exited(): Promise<unknown> {
    return this.forked.exited;
  }

  /** Lets the waiting process start its services, and resolves when they are ready. */
  async sendEnvironment(): Promise<void> {
    this.forked.child.send(this.env, () => undefined);
    await this.forked.ready;
  }

  start(): Promise<void> {
    this.fork();
    return this.sendEnvironment();
  }

  stop(): Promise<unknown> {
    return this.forked.end('SIGTERM');
  }

  private fork(): void {
    this.forked = forkServices(this.names, { env: this.env, nodeFlags: NODE_FLAGS, waitForEnv: true });
    this.forked.ready.catch(() => undefined);
    recordPid(pidFileOf(this.dir, this.names), this.forked.child.pid!);
  }
}
