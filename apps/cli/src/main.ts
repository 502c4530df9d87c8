import { Command } from 'commander';
import { VERSION } from '../../../libs/runtime/src/version.js';
import { SetupError } from './setup.js';

const program = new Command('cartwire')
  .description('Self-hosted webhook platform for online shops')
  .version(VERSION)
  .showHelpAfterError('Run with --help for usage.');

// A command's code is loaded when it runs: most of them need neither Nest nor the drivers.
program
  .command('serve')
  .description('run services in this process')
  .argument('<service...>', 'ingest, fanout, delivery, audit or api')
  .action(async (names: string[]) => (await import('./commands/serve.command.js')).serve(names));

program
  .command('migrate')
  .description('make or update the topics and tables')
  .action(async () => (await import('./commands/migrate.command.js')).migrate());

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exit(1);
}
