import type { Command } from 'commander';
import type { BulkOptions, DlqOptions } from './deliveries.js';
import { integer, list, time, withConnection } from './options.js';

const load = () => import('./deliveries.js');

const withFilters = (command: Command): Command =>
  withConnection(command)
    .option('--endpoint <id>', 'only those of this endpoint')
    .option('--event <id>', 'only those of this event')
    .option('--entity <id>', 'only those of this order, product or customer')
    .option('--type <type>', 'only this event type, such as order.*')
    .option('--store <id>', 'only those of this store')
    .option('--status-code <code>', 'only those last answered so; 0 for no answer', integer(0, 999))
    .option('--since <time>', 'only events accepted since then: a time, or a span such as 2h', time)
    .option('--until <time>', 'only events accepted before then', time);

const BULK_COMMANDS = { replay: 'send deliveries again', discard: 'give up on deliveries' };

function registerBulk(parent: Command): void {
  for (const kind of ['replay', 'discard'] as const)
    withFilters(parent.command(kind))
      .description(`${BULK_COMMANDS[kind]}: those named, or the failed ones that match`)
      .argument('[id...]', 'ids of deliveries')
      .option('--status <statuses>', 'in place of failed: held, retrying, delivered or cancelled', list)
      .option('--all', 'take up every failed delivery, with no filter')
      .option('--rate <per-second>', 'how many to take up in a second (default: 1000)', integer(1, 10_000))
      .option('--dry-run', 'only count them')
      .option('--no-wait', 'start the job and leave')
      .action(async (ids: string[], options: BulkOptions) => (await load()).bulk(kind, ids, options));
}

export function registerDeliveries(program: Command): void {
  const dlq = program.command('dlq').description('look after the deliveries that failed for good');
  withFilters(dlq.command('list'))
    .description('list failed deliveries, newest event first')
    .option('--limit <count>', 'at most this many', integer(1, 100_000), 100)
    .action(async (options: DlqOptions) => (await load()).listDlq(options));
  registerBulk(dlq);
  registerBulk(program);
}
