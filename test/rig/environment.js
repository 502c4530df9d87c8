import { TestEnvironment } from 'jest-environment-node';

/** Does what `cartwire migrate` does. Its code loads outside the tests' sandboxes, and so only once for each worker. */
async function migrateInWorker(env) {
  const { migrateAll } = await import('../../dist/apps/cli/src/commands/migrate.command.js');
  const { readConfig } = await import('../../dist/apps/cli/src/setup.js');
  await migrateAll(readConfig(env));
}

export default class RigEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.migrateInWorker = migrateInWorker;
  }
}
