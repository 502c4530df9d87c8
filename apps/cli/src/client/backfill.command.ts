import type { Command } from 'commander';
import type { BackfillOptions } from './backfill.js';
import { integer, time, withConnection } from './options.js';

export function registerBackfill(program: Command): void {
  withConnection(program.command('backfill'))
    .description('send an endpoint the logged events that it matches and has not got')
    .argument('[endpoint]', 'the id of the endpoint')
    .option('--endpoint <id>', 'the same, as replay takes it')
    .option('--since <time>', 'only events accepted since then: a time, or a span such as 7d', time)
    .option('--until <time>', 'only events accepted before then', time)
    .option('--type <type>', 'only this event type, such as order.*')
    .option('--store <id>', 'only those of this store')
    .option('--include-overtaken', 'send an ordered endpoint also what is older than an event that it has got')
    .option('--rate <per-second>', 'how many to take up in a second (default: 1000)', integer(1, 10_000))
    .option('--dry-run', 'only count them')
    .option('--no-wait', 'start the job and leave')
    .action(async (id: string | undefined, options: BackfillOptions) =>
      (await import('./backfill.js')).backfill(id, options),
    );
}
