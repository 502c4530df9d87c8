import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { freePort } from '../../../apps/cli/src/local/ports.js';
import { run } from '../../../apps/cli/src/local/run.js';
import { Server } from '../../../apps/cli/src/local/server.js';
import type { EndpointAuth } from '#contracts';
import { execute } from '../execute.js';
import { program } from '../program.js';
import { withoutService, type Box, type DestinationServer } from './server.js';

/** A key for each kind of account, with the flags of its SFTP server. */
const ACCOUNTS = { usual: '', readOnly: '-R', withoutExtensions: '-P posix-rename,fsync' };
const HOST_KEYS = ['ed25519', 'ecdsa', 'rsa'] as const;
/** OpenSSH 9.8 and later shut out an address after a few failed logins. Earlier ones refuse this option. */
const NO_PENALTIES = ['-o', 'PerSourcePenalties=no'];

export interface SftpServer extends DestinationServer {
  box(name: string): Promise<Box & { folder: string }>;
  logins: Record<keyof typeof ACCOUNTS | 'unknown', EndpointAuth>;
  fingerprints: Record<(typeof HOST_KEYS)[number], string>;
}

/** sshd serves each connection in processes that outlive it. */
async function descendantsOf(pid: number, ps: string): Promise<number[]> {
  const rows = (await run(ps, ['-A', '-o', 'pid=,ppid='])).trim().split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number) as [number, number]);
  const below = (parent: number): number[] => pairs.flatMap(([id, of]) => (of === parent ? [id, ...below(id)] : []));
  return below(pid);
}

/** OpenSSH, which lets the present user in by keys made here, and only to SFTP. */
export async function startSshd(dir: string): Promise<SftpServer> {
  const openssh = { conda: ['openssh'], brew: 'openssh' };
  const sshd = await program('sshd', {
    ...openssh,
    debian: ['openssh-server'],
    elsewhere: () => ['/usr/sbin'],
    aroundApt: withoutService('ssh'),
  });
  const keygen = await program('ssh-keygen', { ...openssh, debian: ['openssh-client'] });
  const ps = await program('ps', { debian: ['procps'], conda: ['procps-ng'] });
  mkdirSync(dir, { recursive: true });
  const makeKey = async (name: string, type = 'ed25519') => {
    const size = type === 'rsa' ? ['-b', '2048'] : [];
    return /SHA256:\S+/.exec(await run(keygen, ['-t', type, ...size, '-N', '', '-f', join(dir, name)]))![0];
  };
  const read = (name: string) => readFileSync(join(dir, name), 'utf8');

  const fingerprints = {} as SftpServer['fingerprints'];
  for (const type of HOST_KEYS) fingerprints[type] = await makeKey(type, type);
  const logins = {} as SftpServer['logins'];
  for (const name of [...Object.keys(ACCOUNTS), 'unknown'] as (keyof typeof logins)[]) {
    await makeKey(name);
    logins[name] = { type: 'ssh_key', username: userInfo().username, private_key: read(name) };
  }
  const allowed = Object.entries(ACCOUNTS).map(
    ([name, flags]) => `restrict,command="internal-sftp ${flags}" ${read(`${name}.pub`)}`,
  );
  writeFileSync(join(dir, 'authorized_keys'), allowed.join(''));

  const port = await freePort();
  const lines = [
    `ListenAddress 127.0.0.1:${port}`,
    ...HOST_KEYS.map((type) => `HostKey ${join(dir, type)}`),
    `AuthorizedKeysFile ${join(dir, 'authorized_keys')}`,
    'AuthenticationMethods publickey',
    'StrictModes no',
    'PidFile none',
    'MaxStartups 100',
    'Subsystem sftp internal-sftp',
  ];
  writeFileSync(join(dir, 'sshd_config'), `${lines.join('\n')}\n`);
  const args = ['-D', '-e', '-f', join(dir, 'sshd_config')];
  // Run by root, sshd needs an empty folder whose path depends on its build, and which only its service would make.
  const missing = /privilege separation directory: (\S+)/.exec((await execute(sshd, ['-t', ...args])).stderr)?.[1];
  if (missing) mkdirSync(missing, { recursive: true, mode: 0o755 });
  if ((await execute(sshd, ['-t', ...args, ...NO_PENALTIES])).code === 0) args.push(...NO_PENALTIES);
  const server = new Server({ name: 'sshd', dir, command: sshd, args, stopSignal: 'TERM', readyLine: /listening/ });
  await server.start();

  const kill = async () => {
    const sessions = server.pid ? await descendantsOf(server.pid, ps) : [];
    for (const pid of sessions)
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has ended with its parent.
      }
    await server.kill();
  };
  return {
    logins,
    fingerprints,
    box(name) {
      const folder = join(dir, 'folders', name);
      mkdirSync(folder, { recursive: true });
      const files = () =>
        readdirSync(folder)
          .filter((key) => !key.startsWith('.'))
          .map((key) => ({ id: key.split('.')[0]!, body: readFileSync(join(folder, key)), headers: {}, key }));
      const url = `sftp://127.0.0.1:${port}${pathToFileURL(folder).pathname}?host_key=${fingerprints.ed25519}`;
      return Promise.resolve({ folder, endpoint: { url, auth: logins.usual }, read: () => Promise.resolve(files()) });
    },
    kill,
    restart: () => server.start(),
    stop: kill,
  };
}
