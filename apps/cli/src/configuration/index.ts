import type { Command } from 'commander';
import { withConnection } from '../client/options.js';
import type { ApplyOptions } from './apply.js';
import type { ExportOptions } from './export.js';

export function register(program: Command): void {
  withConnection(program.command('export'))
    .description('print stores, sources, endpoints and types as YAML, with secrets as references to the environment')
    .option('--masked', 'write "***" for a secret, which keeps the stored one, in place of a reference')
    .action(async (options: ExportOptions) => (await import('./export.js')).exportConfiguration(options));

  withConnection(program.command('apply'))
    .description('make the installation match a file such as `export` prints, and show the difference')
    .argument('<file>', 'YAML or JSON, or - for standard input')
    .option('--dry-run', 'check the file and show the difference, but change nothing')
    .option('--delete', 'delete the endpoints, sources and types that their list in the file lacks')
    .action(async (file: string, options: ApplyOptions) => (await import('./apply.js')).apply(file, options));
}
