import { z } from 'zod';
import { ERASURE_REQUEST_TYPE, readEnvelope } from '#contracts';
import type { ErasureWork, MatchedEvent, Source } from '#contracts';
import type { Queryable } from '#database';

/** Events a second. Nobody waits for such a job, so it is slower than one that an administrator starts. */
const PACE = 2000;

/** Shopify signs a webhook's body but not its topic, so only a body with `orders_to_redact` counts as a request. */
const request = z.object({
  object: z.object({
    customer: z.object({ id: z.string().optional() }).optional(),
    orders_to_redact: z.array(z.string()),
  }),
});

/** Starts an erasure for each request of a Shopify source. A job has its id from its event, so repeating this adds none. */
export async function startRequestedErasures(database: Queryable, events: readonly MatchedEvent[]): Promise<void> {
  for (const { event } of events) {
    if (event.type !== ERASURE_REQUEST_TYPE || !event.source_id) continue;
    const asked = request.safeParse(JSON.parse(readEnvelope(event.body).data.toString())).data?.object;
    const [source] = await database.rows<Pick<Source, 'options'>>(
      `SELECT options FROM sources WHERE id = $1 AND platform = 'shopify'`,
      [event.source_id],
    );
    if (!asked || !source) continue;
    const mapped = Object.values(source.options.store_map).filter((store) => store !== null);
    const work: ErasureWork = {
      store_id: event.store_id,
      source_id: event.source_id,
      customer_id: asked.customer?.id,
      order_ids: asked.orders_to_redact,
      storeIds: [...new Set([event.store_id, ...mapped])],
      unplaced: false,
    };
    await database.rows(
      `INSERT INTO jobs (id, kind, actor, store_ids, work, per_second, total)
       VALUES ($1, 'erase', $2, $3, $4, $5, 0) ON CONFLICT (id) DO NOTHING`,
      [`job_${event.id.slice(-16)}`, event.source_id, work.storeIds, work, PACE],
    );
  }
}
