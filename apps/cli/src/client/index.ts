import type { Command } from 'commander';
import { registerBackfill } from './backfill.command.js';
import { registerDeliveries } from './deliveries.commands.js';
import { registerEndpoints } from './endpoints.commands.js';
import { registerErase } from './erase.command.js';
import { registerEvents } from './events.commands.js';
import { withConnection } from './options.js';
import type { IngestOptions } from './connection.js';

/** The commands that talk to a running installation. */
export function register(program: Command): void {
  registerEndpoints(program);
  registerEvents(program);
  registerDeliveries(program);
  registerBackfill(program);
  registerErase(program);
  withConnection(program.command('doctor'))
    .description('check an installation, and say what needs attention')
    .option('--ingest-url <url>', 'the address of ingest')
    .action(async (options: IngestOptions) => (await import('./doctor.js')).doctor(options));
}
