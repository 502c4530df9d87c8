import type { Body, Schemas } from '#client';
import type { Api } from './api.js';
import { connect } from './connection.js';
import { follow } from './jobs.js';
import type { ClientOptions } from './options.js';
import { counted, print, printJson, printTable, Progress, remark } from './output.js';

export type EraseOptions = ClientOptions &
  Partial<Record<'email' | 'customer' | 'store', string>> & {
    order?: string[];
    linked?: string[];
    yes?: boolean;
    wait: boolean;
  };

type ErasurePreview = Schemas['ErasurePreview'];

const checks = (count: number) => counted(count, 'check');

async function previewOf(api: Api, request: Body<'post', '/v1/erasures'>): Promise<ErasurePreview> {
  const progress = new Progress();
  try {
    for (let cursor: string | undefined; ;) {
      const preview = await api.post('/v1/erasures/preview', { body: { ...request, cursor } });
      if (preview.next_cursor === null) return preview;
      progress.show(`${preview.checked.toLocaleString('en')} of ${checks(preview.total)}`);
      cursor = preview.next_cursor;
    }
  } finally {
    progress.clear();
  }
}

function printPreview({ customers, other_emails, shared_emails, orders, counts }: ErasurePreview): void {
  const listed = (values: string[]) => values.join(', ') || null;
  const numbers = orders.map(({ id, number }) => number ?? id);
  printTable([
    ['Customer ids', listed(customers.map(({ id, store_id }) => `${id} (${store_id})`))],
    ['Other addresses', listed(other_emails)],
    ['Shared addresses, not followed', listed(shared_emails)],
    ['Orders', listed(counts.orders > orders.length ? [...numbers, `${counts.orders} in all`] : numbers)],
    ['Events to empty', counts.events],
    ['Deliveries to cancel', counts.unsent_deliveries],
    ['Rejected records to empty', counts.rejected],
    ["Mentions in others' events", counts.mentions],
    ["Others' answers that name them", counts.echoes],
  ]);
  remark('Nothing is erased yet. Add --yes to erase this for good.');
}

export async function erase(options: EraseOptions): Promise<void> {
  const api = connect(options);
  const { email, customer: customer_id, store: store_id, order: order_ids, linked } = options;
  const request = { email, customer_id, order_ids, store_id, linked };
  if (!options.yes) return (options.json ? printJson : printPreview)(await previewOf(api, request));

  const started = await api.post('/v1/erasures', { body: request });
  const job = options.wait ? await follow(api, started, checks) : started;
  if (options.json) printJson(job);
  else print(job.status === 'running' ? `Started ${job.id}.` : `Erased from ${counted(job.affected, 'record')}.`);
}
