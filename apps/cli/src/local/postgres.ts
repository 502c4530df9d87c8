import { chownSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { IS_ROOT } from './paths.js';
import { freePort, LOOPBACK } from './ports.js';
import { postgresBin } from './postgres-program.js';
import { run } from './run.js';
import { secretInFile } from './secret-file.js';
import { endLeftoverServer, Server } from './server.js';

const ROLE = 'cartwire';

const SETTINGS = {
  listen_addresses: LOOPBACK,
  unix_socket_directories: '',
  max_connections: 200,
  shared_buffers: '256MB',
  max_wal_size: '2GB',
  jit: 'off',
  lc_messages: 'C',
};

/** glibc would return the megabytes of each COPY to the system, and get them back page by page for the next one. */
const KEEP_FREED_MEMORY = { MALLOC_TRIM_THRESHOLD_: String(32 << 20), MALLOC_MMAP_THRESHOLD_: String(16 << 20) };

export interface PostgresOptions {
  dir: string;
  /** By default a free one. */
  port?: number;
  /** Server settings over the defaults. A file is named relative to `<dir>/data`. */
  settings?: Record<string, string | number>;
}

export type LocalPostgres = Server & { url: string };

export const endLeftoverPostgres = (dir: string): Promise<void> => endLeftoverServer(dir, 'SIGINT');

/** Postgres refuses to run as root. */
async function unprivilegedUser(): Promise<{ uid: number; gid: number }> {
  const ids = await run('id', ['postgres']).catch(() => run('id', ['nobody']));
  const [, uid, gid] = /uid=(\d+).*? gid=(\d+)/.exec(ids)!;
  return { uid: Number(uid), gid: Number(gid) };
}

/** Starts the system's PostgreSQL on loopback, behind a random password. Data already in `dir` is kept. */
export async function startPostgres(options: PostgresOptions): Promise<LocalPostgres> {
  const dir = resolve(options.dir);
  const versionFile = join(dir, 'data/PG_VERSION');
  const version = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  const bin = await postgresBin(version);
  await endLeftoverPostgres(dir);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const password = secretInFile(join(dir, 'password'));

  const user = IS_ROOT ? await unprivilegedUser() : undefined;
  if (user) for (const path of [dir, join(dir, 'password')]) chownSync(path, user.uid, user.gid);
  // That user may not be let through the folders above, /root for one, so it is handed this one already open.
  const descriptor = user && process.platform === 'linux' ? openSync(dir, 'r') : undefined;
  const home = descriptor === undefined ? dir : '/proc/self/fd/3';

  if (!version) {
    rmSync(join(dir, 'new'), { recursive: true, force: true });
    const access = ['--username', ROLE, '--auth', 'scram-sha-256', '--pwfile', join(home, 'password')];
    await run(join(bin, 'initdb'), ['-D', join(home, 'new'), '--encoding', 'UTF8', '--locale', 'C', ...access], {
      ...user,
      cwd: '/',
      stdio: ['ignore', 'pipe', 'pipe', descriptor ?? 'ignore'],
    });
    renameSync(join(dir, 'new'), join(dir, 'data'));
  }

  const port = options.port || (await freePort());
  const settings = Object.entries({ ...SETTINGS, port, ...options.settings });
  const server = new Server({
    name: 'PostgreSQL',
    dir,
    command: join(bin, 'postgres'),
    args: ['-D', join(home, 'data'), ...settings.map(([name, value]) => `--${name}=${value}`)],
    stopSignal: 'INT',
    readyLine: /ready to accept connections/,
    env: KEEP_FREED_MEMORY,
    user,
    descriptor,
    // The last server is known to be gone, but Postgres would take a zombie, or a new process with its id, for it.
    beforeStart: () => rmSync(join(dir, 'data/postmaster.pid'), { force: true }),
  });
  await server.start();
  return Object.assign(server, { url: `postgres://${ROLE}:${password}@${LOOPBACK}:${port}/postgres` });
}
