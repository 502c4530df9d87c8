import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import { tuneForShortLife } from './short-life.js';

tuneForShortLife();

/**
 * A sandbox looks up each global through a proxy, which makes code that names one in a loop several times slower. A
 * constant of the same name is found first. Fake timers replace none of these.
 */
const CONSTANT_GLOBALS = `Array ArrayBuffer BigInt Boolean Buffer DataView Error Float64Array Int32Array JSON Map Math
  Number Object Promise Reflect RegExp Set String Symbol Uint8Array Uint32Array WeakMap parseInt`.split(/\s+/);

/** Does what `cartwire migrate` does. Its code loads outside the tests' sandboxes, and so only once for each worker. */
async function migrateInWorker(env) {
  const { migrateAll } = await import('../../dist/apps/cli/src/commands/migrate.command.js');
  const { readConfig } = await import('../../dist/apps/cli/src/setup.js');
  await migrateAll(readConfig(env));
}

export default class RigEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${CONSTANT_GLOBALS.join()} } = globalThis;`, this.getVmContext());
    this.global.migrateInWorker = migrateInWorker;
  }
}
