// A month of log, written by SQL. Event `n` has the same shape in every run.
import { DAY_MS } from '#contracts';
import type { Installation } from '../test/rig/index.js';

export const STORES = 50;
const DAYS = 29;
const EVENTS_PER_STATEMENT = 100_000;
/** One event in this many has the rare store, type, source or status code. */
const RARE = 100_000;
export const RARE_SOURCE = 'src_00000000000000aa';
export const [CUSTOMERS, SURNAMES, SKUS] = [400_009, 50_021, 20_011];

export const entityOf = (n: number): string => String(100_000 + Math.floor(n / (3 * STORES)) * STORES + (n % STORES));

const BODY = `{"id":"%s","type":"%s","schema_version":1,"store_id":"%s","created_at":%s,"data":{"object":{"id":"%5$s",
  "number":"#W%5$s","total":19.90,"customer":{"id":"c%6$s","email":"c%6$s@example.com","last_name":"%7$s"},
  "lines":[{"id":"%5$s-1","sku":"SKU-%8$s"},{"id":"%5$s-2","sku":"%9$s"}],"tracking":[{"number":"1Z%5$s"}]}}}`;

/** An entity has three events. One customer in 100 is a Müller, and every order of the first five stores is wrapped. */
const EVENTS = `
  INSERT INTO events (accepted_at, created_at, seq, topic_offset, topic_partition, fingerprint, listed, id, type, store_id,
    entity_id, source_id, traceparent, endpoint_ids, body)
  SELECT at, at - interval '1 s', n, n, 0, n, true, id, type, store_id, entity, CASE WHEN n % ${RARE} = 17 THEN '${RARE_SOURCE}' END,
    '00-' || digest || '-' || left(digest, 16) || '-00',
    CASE WHEN n % 97 = 0 THEN '{}' WHEN n % 3 = 0 AND type <> 'product.updated' THEN ARRAY[own, $6] ELSE ARRAY[own] END,
    convert_to(format('${BODY.replace(/\n */g, '')}', id, type, store_id, to_json(at - interval '1 s'), entity, entity % ${CUSTOMERS},
      CASE WHEN entity % ${CUSTOMERS} % 100 = 0 THEN 'Müller' ELSE 'Name' || entity % ${CUSTOMERS} % ${SURNAMES} END,
      entity % ${SKUS}, CASE WHEN n % ${STORES} < 5 THEN 'GIFT-WRAP' ELSE 'BOX' END), 'UTF8')
  FROM (SELECT n, md5(n::text) AS digest FROM generate_series($1::integer, $2) n OFFSET 0) numbers, LATERAL (SELECT
    $3::timestamptz + n * $4::float8 * interval '1 ms' AS at,
    'evt_' || left(digest, 24) AS id,
    CASE WHEN n % ${RARE} = 11 THEN 'invoice.rare'
      ELSE ('{order.placed,order.updated,order.paid,order.updated,product.updated,product.updated,customer.created}'::text[])[1 + n % 7] END AS type,
    CASE WHEN n % ${RARE} = 7 THEN 'rare' ELSE 'store-' || n % ${STORES} END AS store_id,
    ($5::text[])[CASE WHEN n % ${RARE} = 7 THEN ${STORES + 1} ELSE 1 + n % ${STORES} END] AS own,
    100000 + n / ${3 * STORES} * ${STORES} + n % ${STORES} AS entity) event`;

/** Of 100 deliveries, 3 end in the DLQ, 1 is discarded and 8 need a retry. In the last two days, 15 are still waiting. */
const DELIVERIES = `
  WITH written AS (
    INSERT INTO deliveries (accepted_at, updated_at, sequence, status_code, event_id, endpoint_id, type, store_id, status, steps)
    SELECT accepted_at, accepted_at + tries * interval '1 min', tries, CASE WHEN tries > 0 THEN code END, id, endpoint_id, type, store_id, status,
      coalesce((
        SELECT jsonb_agg(jsonb_build_object(
          'sequence', try, 'at', (extract(epoch FROM accepted_at) * 1000)::bigint + try * 60000,
          'status', CASE WHEN try = tries THEN status ELSE 'retrying' END,
          'attempt', jsonb_build_object('url', 'https://erp.example.com/webhooks', 'latency_ms', 20 + seq % 300,
            'status_code', CASE WHEN try = tries THEN code ELSE 503 END, 'response', '{"message":"an answer"}')))
        FROM generate_series(1, tries) try),
        jsonb_build_array(jsonb_build_object('sequence', 0, 'status', status, 'at', (extract(epoch FROM accepted_at) * 1000)::bigint)))
    FROM events, unnest(endpoint_ids) endpoint_id, abs(hashtext(id || endpoint_id) % 100) lot,
      LATERAL (SELECT CASE
        WHEN lot < 3 OR seq % ${RARE} = 13 THEN 'failed' WHEN lot < 4 THEN 'cancelled'
        WHEN lot < 85 OR accepted_at < now() - interval '2 days' THEN 'delivered'
        WHEN lot < 96 THEN 'held' WHEN lot < 99 THEN 'retrying' ELSE 'pending' END AS status OFFSET 0) state,
      LATERAL (SELECT
        CASE WHEN status IN ('held', 'pending') THEN 0 WHEN status = 'failed' AND lot > 0 THEN 7 WHEN status = 'retrying' OR lot < 12 THEN 2 ELSE 1 END AS tries,
        CASE WHEN seq % ${RARE} = 13 THEN 418 WHEN status = 'delivered' THEN 200 WHEN lot = 0 THEN 422 WHEN lot = 1 THEN NULL ELSE 500 END AS code) outcome
    WHERE seq BETWEEN $1 AND $2 AND accepted_at > now() - $3 * interval '24 hours'
    RETURNING sequence)
  SELECT coalesce(sum(sequence), 0)::bigint AS attempts FROM written`;

const SUMMARIES = `
  SELECT setval('event_seq', max(seq)) FROM events;
  INSERT INTO event_marks SELECT date_bin('10 s', created_at, 'epoch'), min(seq), max(seq) FROM events GROUP BY 1 ORDER BY 1;
  INSERT INTO delivery_stats
  SELECT grain, coalesce(endpoint_id, '*'), bucket, count(*) FILTER (WHERE status = 'delivered'),
    sum(sequence) - count(*) FILTER (WHERE status = 'delivered'), count(*) FILTER (WHERE status = 'failed'), sum(sequence) * 170, 320
  FROM deliveries, unnest('{minute,hour}'::text[]) grain, date_trunc(grain, accepted_at, 'UTC') bucket
  WHERE grain = 'hour' OR accepted_at > now() - interval '3 days'
  GROUP BY grain, bucket, ROLLUP (endpoint_id);
  INSERT INTO rejected (id, rejected_at, truncated, code, reason, origin, store_id, headers, value)
  SELECT 'rej_' || substr(id, 5), accepted_at, false, 'invalid_field', 'type is missing',
    jsonb_build_object('topic', 'inbox', 'partition', 0, 'offset', seq), store_id, '{}', body
  FROM events WHERE seq % 101 = 0`;

export interface Seeded {
  events: number;
  attempts: number;
  /** The endpoint of each store, then that of the rare store. */
  storeEndpoints: string[];
  /** Takes a third of every store's events, but none about a product. */
  sharedEndpoint: string;
}

export async function created<Reply = { id: string }>(cw: Installation, path: string, body: object): Promise<Reply> {
  const reply = await cw.api('POST', path, body);
  if (reply.status !== 201) throw new Error(`POST ${path} answered ${reply.status}: ${reply.text}`);
  return reply.body as Reply;
}

export interface LogSize {
  events: number;
  /** Deliveries take most of the time to seed. Those of older events stay pending, without a row. */
  deliveryDays: number;
}

/** Fills an empty log. Each five stores are an account, and all accounts one partner's. */
export async function seedLog(cw: Installation, { events, deliveryDays }: LogSize): Promise<Seeded> {
  const endpointFor = async (store_ids: string[] | null) =>
    (await created(cw, '/v1/endpoints', { url: 'http://127.0.0.1:9/', status: 'paused', store_ids })).id;
  const storeEndpoints = [];
  for (let n = 0; n <= STORES; n++) {
    const account_id = `account-${Math.floor(n / 5)}`;
    if (n % 5 === 0) await created(cw, '/v1/accounts', { id: account_id, partner_id: 'partner' });
    const store = await created(cw, '/v1/stores', { id: n < STORES ? `store-${n}` : 'rare', account_id });
    storeEndpoints.push(await endpointFor([store.id]));
  }
  const sharedEndpoint = await endpointFor(null);
  await cw.sql(`SELECT ensure_log_day(current_date - ago) FROM generate_series(-2, ${DAYS + 1}) ago`);

  const start = new Date(Date.now() - DAYS * DAY_MS);
  let attempts = 0;
  for (let first = 1; first <= events; first += EVENTS_PER_STATEMENT) {
    const range = [first, Math.min(events, first + EVENTS_PER_STATEMENT - 1)];
    await cw.sql(EVENTS, [...range, start, (DAYS * DAY_MS) / events, storeEndpoints, sharedEndpoint]);
    attempts += (await cw.sql<{ attempts: number }>(DELIVERIES, [...range, deliveryDays]))[0]!.attempts;
  }
  await cw.sql(SUMMARIES);
  // As autovacuum would have, in the course of that month.
  await cw.sql('VACUUM ANALYZE');
  return { events, attempts, storeEndpoints, sharedEndpoint };
}
