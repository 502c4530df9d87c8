import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type Query, type Reply } from '#client';
import { eventsAt } from '../../../../libs/receiver/src/events.js';
import { connect } from './connection.js';
import { printEvent } from './event-line.js';
import type { ClientOptions } from './options.js';
import { readerGone, remark } from './output.js';

const POLL_MS = 500;

export type TailOptions = ClientOptions &
  Partial<Record<'type' | 'store' | 'entity' | 'endpoint' | 'since', string>> & { last: number; follow: boolean };

export async function tail(options: TailOptions): Promise<void> {
  const api = connect(options);
  void readerGone.then(() => process.exit(0));
  const { type, store: store_id, entity: entity_id, endpoint: endpoint_id, since: created_after, last } = options;
  const read = async (query: Query<'get', '/v1/events'>) => {
    const filter = { type, store_id, entity_id, endpoint_id, created_after };
    const text = await api.text('/v1/events', { query: { limit: 200, ...filter, ...query } });
    return { ...(JSON.parse(text) as Reply<'get', '/v1/events'>), events: eventsAt(text, 'data') };
  };

  const first = await read(created_after ? {} : { order: 'desc', limit: Math.max(last, 1) });
  for (const event of created_after ? first.events : first.events.slice(0, last).reverse())
    printEvent(event, options.json);
  let cursor = first.tail_cursor;
  let hasMore = Boolean(created_after) && first.has_more;
  let isApiDown = false;
  if (options.follow) remark('Following the log. Ctrl-C stops.');

  while (hasMore || options.follow) {
    if (!hasMore) await sleep(POLL_MS);
    try {
      const page = await read({ cursor });
      for (const event of page.events) printEvent(event, options.json);
      cursor = page.tail_cursor;
      hasMore = page.has_more;
      isApiDown = false;
    } catch (error) {
      if (!(error instanceof ApiError && error.isOutage && options.follow)) throw error;
      if (!isApiDown) remark(`${error.message} Waiting for it…`);
      hasMore = false;
      isApiDown = true;
    }
  }
}
