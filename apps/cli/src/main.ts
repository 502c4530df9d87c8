import { Command, Option } from 'commander';
import { ApiError } from '../../../libs/client/src/api-error.js';
import { VERSION } from '../../../libs/runtime/src/version.js';
import { register as registerClient } from './client/index.js';
import { printable } from './client/output.js';
import { register as registerConfiguration } from './configuration/index.js';
import { SetupError } from './setup.js';
import { register as registerSources } from './sources/index.js';

const program = new Command('cartwire')
  .description('Self-hosted webhook platform for online shops')
  .version(VERSION)
  .showHelpAfterError('Run with --help for usage.');

// A command's code is loaded when it runs: most of them need neither Nest nor the drivers.
program
  .command('up')
  .description('run Kafka, Postgres and every service on this machine, until interrupted')
  .action(async () => (await import('./commands/up.command.js')).up());

program
  .command('demo')
  .description('run everything on scratch data, with a sample shop and receivers')
  .action(async () => (await import('./commands/demo.command.js')).demo());

program
  .command('serve')
  .description('run services in this process')
  .argument('<service...>', 'ingest, fanout, delivery, audit or api')
  .addOption(new Option('--wait-for-env').hideHelp())
  .action(async (names: string[], options: { waitForEnv?: boolean }) =>
    (await import('./commands/serve.command.js')).serve(names, options),
  );

program
  .command('migrate')
  .description('make or update the topics and tables')
  .action(async () => (await import('./commands/migrate.command.js')).migrate());

registerClient(program);
registerSources(program);
registerConfiguration(program);

try {
  await program.parseAsync();
} catch (error) {
  console.error(
    error instanceof ApiError ? printable(error.message) : error instanceof SetupError ? error.message : error,
  );
  process.exit(1);
}
