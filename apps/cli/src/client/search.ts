import type { Reply } from '#client';
import { eventsAt } from '../../../../libs/receiver/src/events.js';
import { SetupError } from '../setup.js';
import { connect } from './connection.js';
import { printEvent } from './event-line.js';
import type { ClientOptions } from './options.js';
import { printTable, remark } from './output.js';

type EventPage = Reply<'get', '/v1/events'>;

export type SearchOptions = ClientOptions & Partial<Record<'type' | 'store' | 'endpoint', string>> & { limit: number };

export async function search(q: string, options: SearchOptions): Promise<void> {
  // An unset shell variable must not list the whole log.
  if (!q.trim()) throw new SetupError('There is nothing to search for. In a shell, put a number with # in quotes.');
  const api = connect(options);
  const filter = {
    q,
    type: options.type,
    store_id: options.store,
    endpoint_id: options.endpoint,
    order: 'desc' as const,
  };
  const found: EventPage['data'] = [];
  let page: EventPage | undefined;
  do {
    const query = { ...filter, limit: Math.min(options.limit - found.length, 200), cursor: page?.next_cursor ?? '' };
    const text = await api.text('/v1/events', { query });
    page = JSON.parse(text) as EventPage;
    found.push(...page.data);
    if (options.json) for (const event of eventsAt(text, 'data')) printEvent(event, true);
  } while (page.has_more && found.length < options.limit);

  if (found.length === 0) remark('No events match. A value is found only whole.');
  else if (!options.json)
    printTable([
      ['CREATED', 'TYPE', 'ORDER', 'ENTITY', 'STORE', 'EVENT'],
      ...found.map((row) => [row.created_at, row.type, row.order_number ?? null, row.entity_id, row.store_id, row.id]),
    ]);
  if (page.has_more) remark(`These are the newest ${options.limit}. --limit shows more.`);
  if (page.indexing) remark('The newest events are still being indexed, and were not searched.');
}
