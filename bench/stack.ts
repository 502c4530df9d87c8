import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CARTWIRE_BIN, cleanEnv, eventually, freePort, Installation, scratchDir } from '../test/rig/index.js';

export interface Stack {
  cw: Installation;
  /** The data folder. */
  dir: string;
  readySeconds: number;
  /** The launcher and the processes of the services. */
  pids: number[];
  stop(): Promise<void>;
}

/** `cartwire up` as users get it, on scratch data and free ports. */
export async function up(more: Record<string, string> = {}, bin = CARTWIRE_BIN): Promise<Stack> {
  const dir = scratchDir();
  const env = {
    CARTWIRE_DATA_DIR: dir.path,
    CARTWIRE_ADMIN_TOKEN: randomBytes(24).toString('hex'),
    CARTWIRE_TOPIC_PREFIX: 'cartwire',
    CARTWIRE_API_PORT: String(await freePort()),
    CARTWIRE_INGEST_PORT: String(await freePort()),
    CARTWIRE_LOCAL_KAFKA_PORT: String(await freePort()),
    CARTWIRE_LOCAL_POSTGRES_PORT: String(await freePort()),
    ...more,
  };
  const startedAt = performance.now();
  const child = spawn(process.execPath, [bin, 'up'], {
    env: { ...cleanEnv(), ...env },
    stdio: process.env.CARTWIRE_TEST_LOGS ? 'inherit' : 'ignore',
  });
  const exited = once(child, 'exit');
  const end = () => child.kill('SIGTERM');
  process.once('exit', end);
  for (const port of [env.CARTWIRE_API_PORT, env.CARTWIRE_INGEST_PORT])
    await eventually(
      async () => {
        if (!(await fetch(`http://127.0.0.1:${port}/readyz`)).ok) throw new Error('cartwire up did not get ready');
      },
      { timeoutMs: 600_000 },
    );
  const readySeconds = (performance.now() - startedAt) / 1000;

  const read = (...path: string[]) => readFileSync(join(dir.path, ...path), 'utf8').trim();
  const databaseUrl = `postgres://cartwire:${read('postgres', 'password')}@127.0.0.1:${env.CARTWIRE_LOCAL_POSTGRES_PORT}/postgres`;
  const cw = new Installation(
    { ...env, CARTWIRE_DATABASE_URL: databaseUrl },
    [`127.0.0.1:${env.CARTWIRE_LOCAL_KAFKA_PORT}`],
    () => Promise.resolve(),
  );
  return {
    cw,
    dir: dir.path,
    readySeconds,
    pids: readdirSync(dir.path)
      .filter((name) => name.endsWith('.pid'))
      .map((name) => parseInt(read(name))),
    async stop() {
      process.off('exit', end);
      end();
      await exited;
      await cw.stop();
      dir.remove();
    },
  };
}
