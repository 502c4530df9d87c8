import type { Schemas } from '#client';
import { SetupError } from '../setup.js';
import type { Api } from './api.js';
import { connect } from './connection.js';
import { follow } from './jobs.js';
import type { ClientOptions } from './options.js';
import { counted, print, printJson, printTable, remark } from './output.js';

type FilterOptions = ClientOptions &
  Partial<Record<'endpoint' | 'event' | 'entity' | 'type' | 'store' | 'since' | 'until', string>> & {
    statusCode?: number;
  };
export type DlqOptions = FilterOptions & { limit: number };
export type BulkOptions = FilterOptions & {
  status?: Schemas['Delivery']['status'][];
  all?: boolean;
  rate?: number;
  dryRun?: boolean;
  wait: boolean;
};

const deliveries = (count: number) => counted(count, 'delivery', 'deliveries');

async function filterOf(api: Api, options: FilterOptions) {
  // An unset shell variable must not widen a discard to everything.
  const empty = Object.entries(options).find(([, value]) => value === '');
  if (empty) throw new SetupError(`--${empty[0]} is empty.`);
  // A mistyped endpoint would look like one with nothing wrong.
  const endpoint = options.endpoint ? await api.get('/v1/endpoints/{id}', { id: options.endpoint }) : undefined;
  return {
    endpoint_id: endpoint?.id,
    event_id: options.event,
    entity_id: options.entity,
    type: options.type,
    store_id: options.store,
    status_code: options.statusCode,
    since: options.since,
    until: options.until,
  };
}

export async function listDlq(options: DlqOptions): Promise<void> {
  const api = connect(options);
  const query = { ...(await filterOf(api, options)), status: ['failed' as const] };
  const rows: Schemas['Delivery'][] = [];
  for await (const row of api.all('/v1/deliveries', { query })) {
    rows.push(row);
    if (rows.length > options.limit) break;
  }
  const hasMore = rows.splice(options.limit).length > 0;
  if (options.json) printJson(rows);
  else if (rows.length === 0) remark('No failed deliveries.');
  else
    printTable([
      ['ID', 'FAILED AT', 'TYPE', 'ENTITY', 'ENDPOINT', 'ATTEMPTS', 'ANSWER'],
      ...rows.map((row) => [
        row.id,
        row.updated_at,
        row.type,
        row.entity_id,
        row.endpoint_url ?? row.endpoint_id,
        row.attempt_count,
        row.status_code ?? row.error ?? row.reason,
      ]),
    ]);
  if (hasMore) remark(`These are the newest ${options.limit}. --limit shows more.`);
}

export async function bulk(kind: 'replay' | 'discard', ids: string[], options: BulkOptions): Promise<void> {
  const api = connect(options);
  const filter = { ...(await filterOf(api, options)), status: options.status };
  if (options.dryRun) {
    if (ids.length > 0) throw new SetupError('--dry-run counts what filters match, and takes no ids.');
    const found = await api.get('/v1/deliveries/count', { query: { ...filter, status: filter.status ?? ['failed'] } });
    return options.json
      ? printJson(found)
      : print(`Would ${kind} ${found.more ? 'over ' : ''}${deliveries(found.count)}.`);
  }
  if (ids.length === 0 && !options.all && Object.values(filter).every((value) => value === undefined))
    throw new SetupError(`Say what to ${kind}: ids, a filter such as --endpoint, or --all.`);

  const body = { ...filter, ids: ids.length > 0 ? ids : undefined, per_second: options.rate };
  const started = await api.post(`/v1/deliveries/${kind}`, { body });
  const job = options.wait ? await follow(api, started, deliveries) : started;
  const missing = new Set(ids).size - job.total;
  if (missing > 0) remark(`Not found: ${missing} of the ids. Those that are delivered need --status delivered.`);
  if (missing > 0 || job.status === 'cancelled') process.exitCode = 1;

  if (options.json) return printJson(job);
  if (job.status === 'running') return print(`Started ${job.id}, for ${deliveries(job.total)}.`);
  print(`${deliveries(job.affected)} ${kind === 'replay' ? 'queued to be sent again' : 'discarded'}.`);
  if (job.status === 'cancelled') remark(`${job.id} was cancelled before its end.`);
  else if (job.processed > job.affected)
    remark(`Left as they were, since their state allows no ${kind}: ${job.processed - job.affected}.`);
}
