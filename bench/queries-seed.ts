// A month of log, written by SQL. Event `n` has the same shape in every run.
import type { Installation } from '../test/rig/index.js';

export const STORES = 50;
const DAYS = 29;
const EVENTS_PER_STATEMENT = 100_000;
/** About what the mix below gives, so that few rounds of seeding go past the target. */
const ATTEMPTS_PER_EVENT = 1.6;
/** One event in this many has the rare store, type or status code. */
const RARE = 100_000;

export const entityOf = (n: number): string => String(100_000 + Math.floor(n / (3 * STORES)) * STORES + (n % STORES));

const EVENTS = `
  INSERT INTO events (accepted_at, created_at, seq, topic_offset, topic_partition, fingerprint, listed, id, type, store_id,
    entity_id, traceparent, endpoint_ids, body)
  SELECT at, at - interval '1 s', n, n, 0, n, true, id, type, store_id, entity_id, '00-' || md5(id) || '-' || left(md5(id), 16) || '-00',
    CASE WHEN n % 97 = 0 THEN '{}' WHEN n % 3 = 0 THEN ARRAY[own, $6] ELSE ARRAY[own] END,
    convert_to(format('{"id":"%s","type":"%s","schema_version":1,"store_id":"%s","created_at":%s,"data":{"object":{"id":"%s","total":19.90,"customer":{"id":"%s","email":"c%s@example.com"}}}}',
      id, type, store_id, to_json(at - interval '1 s'), entity_id, n % 9973, n % 9973), 'UTF8')
  FROM generate_series($1::integer, $2) n, LATERAL (SELECT
    $3::timestamptz + n * $4::float8 * interval '1 ms' AS at,
    'evt_' || left(md5(n::text), 24) AS id,
    CASE WHEN n % ${RARE} = 11 THEN 'invoice.rare'
      ELSE ('{order.placed,order.updated,order.paid,order.updated,product.updated,product.updated,customer.created}'::text[])[1 + n % 7] END AS type,
    CASE WHEN n % ${RARE} = 7 THEN 'rare' ELSE 'store-' || n % ${STORES} END AS store_id,
    ($5::text[])[CASE WHEN n % ${RARE} = 7 THEN ${STORES + 1} ELSE 1 + n % ${STORES} END] AS own,
    (100000 + n / ${3 * STORES} * ${STORES} + n % ${STORES})::text AS entity_id) event`;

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
    WHERE seq BETWEEN $1 AND $2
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
  /** Takes a third of every store's events. */
  sharedEndpoint: string;
}

export async function created<Reply = { id: string }>(cw: Installation, path: string, body: object): Promise<Reply> {
  const reply = await cw.api('POST', path, body);
  if (reply.status !== 201) throw new Error(`POST ${path} answered ${reply.status}: ${reply.text}`);
  return reply.body as Reply;
}

/** Fills an empty log with at least that many attempts. Each five stores are an account, and all accounts one partner's. */
export async function seedLog(cw: Installation, wanted: number): Promise<Seeded> {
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

  const planned = Math.ceil(wanted / ATTEMPTS_PER_EVENT);
  const start = new Date(Date.now() - DAYS * 86_400_000);
  let events = 0;
  let attempts = 0;
  while (attempts < wanted) {
    const range = [events + 1, (events += Math.min(EVENTS_PER_STATEMENT, Math.max(planned - events, 100)))];
    await cw.sql(EVENTS, [...range, start, (DAYS * 86_400_000) / planned, storeEndpoints, sharedEndpoint]);
    attempts += (await cw.sql<{ attempts: number }>(DELIVERIES, range))[0]!.attempts;
  }
  await cw.sql(SUMMARIES);
  // As autovacuum would have, in the course of that month.
  await cw.sql('VACUUM ANALYZE');
  return { events, attempts, storeEndpoints, sharedEndpoint };
}
