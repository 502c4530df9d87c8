import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { binsIn, locate } from './programs.js';
import { run } from './run.js';

const OLDEST_POSTGRES = 14;
const CLUSTER_SETTING = '/etc/postgresql-common/createcluster.d/cartwire.conf';

/** Debian's package would also make a cluster of its own and leave it running. */
async function withoutSystemCluster(install: () => Promise<unknown>): Promise<void> {
  mkdirSync(dirname(CLUSTER_SETTING), { recursive: true });
  writeFileSync(CLUSTER_SETTING, 'create_main_cluster = false\n');
  await install().finally(() => rmSync(CLUSTER_SETTING, { force: true }));
}

/** The folder of PostgreSQL's programs. Existing data needs the major `version` that made it. */
export async function postgresBin(version?: number): Promise<string> {
  const postgres = await locate({
    command: 'postgres',
    title: `PostgreSQL ${version ?? `${OLDEST_POSTGRES} or later`}`,
    debian: [version ? `postgresql-${version}` : 'postgresql'],
    conda: [`postgresql=${version ?? 17}`],
    brew: version ? `postgresql@${version}` : 'postgresql',
    elsewhere: () => binsIn('/usr/lib/postgresql'),
    aroundApt: withoutSystemCluster,
    accepts: async (path) => {
      if (!existsSync(join(dirname(realpathSync(path)), 'initdb'))) return false;
      const found = Number(/\d+/.exec(await run(path, ['--version']).catch(() => ''))?.[0]);
      return version ? found === version : found >= OLDEST_POSTGRES;
    },
  });
  return dirname(realpathSync(postgres));
}
