import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Lifetime } from '../local/lifetime.js';
import { isFree, LOOPBACK } from '../local/ports.js';
import { environmentOf, isSet } from '../local/stack-environment.js';
import { startStack } from '../local/stack.js';
import { welcome } from '../local/welcome.js';
import { readConfig, variableOf, type Config } from '../setup.js';

const PORTS = ['apiPort', 'ingestPort', 'localKafkaPort'] as const;
/** The user's variables that the demo follows. Any other might name a real server, which must get no sample data. */
const FOLLOWED: (keyof Config)[] = [...PORTS, 'localPostgresPort', 'host', 'adminToken', 'logLevel', 'traceUrl'];

async function demoEnvironment(dataDir: string): Promise<NodeJS.ProcessEnv> {
  const followed = new Set(FOLLOWED.map(variableOf));
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value]) => !name.startsWith('CARTWIRE_') || (value && followed.has(name)),
    ),
  );
  const config = readConfig(env);
  for (const port of PORTS)
    if (!isSet(env, port) && !(await isFree(config[port], LOOPBACK))) env[variableOf(port)] = '0';
  return { ...environmentOf({ dataDir, logLevel: 'error' }), ...env };
}

export function demo(): Promise<never> {
  return Lifetime.run(async (lifetime) => {
    const dir = mkdtempSync(join(tmpdir(), 'cartwire-demo-'));
    lifetime.atEnd(() => rmSync(dir, { recursive: true, force: true }));
    const stack = await startStack(await demoEnvironment(dir), lifetime);
    const { runScenario } = await import('../demo/scenario.js');
    await runScenario(stack, lifetime);
    console.log(`\nCartwire and the receivers stay up for you to explore. Ctrl-C stops them and removes the data.\n`);
    console.log(`${welcome(stack, stack.config.adminToken!)}\n`);
  });
}
