import { SetupError } from '../setup.js';
import { connect } from './connection.js';
import { follow } from './jobs.js';
import type { ClientOptions } from './options.js';
import { counted, print, printJson, remark } from './output.js';

export type BackfillOptions = ClientOptions &
  Partial<Record<'endpoint' | 'since' | 'until' | 'type' | 'store', string>> & {
    includeOvertaken?: boolean;
    rate?: number;
    dryRun?: boolean;
    wait: boolean;
  };

const events = (count: number) => counted(count, 'event', 'events');

export async function backfill(argument: string | undefined, options: BackfillOptions): Promise<void> {
  const { endpoint = argument, since, until, type, store, includeOvertaken, rate, dryRun } = options;
  if (!endpoint || (argument && argument !== endpoint)) throw new SetupError('Name one endpoint, by its id.');
  const api = connect(options);
  const body = {
    since,
    until,
    type,
    store_id: store,
    include_overtaken: includeOvertaken,
    dry_run: dryRun,
    per_second: rate,
  };
  const started = await api.post('/v1/endpoints/{id}/backfill', { id: endpoint.trim(), body });
  const job = options.wait ? await follow(api, started, events) : started;
  if (job.status === 'cancelled') process.exitCode = 1;

  if (options.json) return printJson(job);
  if (job.status === 'running') return print(`Started ${job.id}, for up to ${events(job.total)}.`);
  print(dryRun ? `Would send ${events(job.affected)}.` : `${events(job.affected)} queued to be sent.`);
  if (job.status === 'cancelled') remark(`${job.id} was cancelled before its end.`);
  if (job.overtaken > 0 && !includeOvertaken)
    remark(
      `Left out, since the endpoint has got a later event of their entity: ${job.overtaken}. --include-overtaken sends them.`,
    );
}
