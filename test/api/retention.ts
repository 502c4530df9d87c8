import { subscribe } from '../flows/subscribe.js';
import { eventually, kcat, type Installation } from '../rig/index.js';
import { clientOf, rejectedWith } from './client.js';

/** Writes `count` events of a day long past, each with one delivery. `name` becomes their entity. */
async function seed(
  cw: Installation,
  endpointId: string,
  daysAgo: number,
  name: string,
  status: string,
  count = 1,
  step = {},
) {
  await cw.sql(`SELECT ensure_log_day(((now() - $1 * interval '24 hours') AT TIME ZONE 'UTC')::date)`, [daysAgo]);
  await cw.sql(
    `WITH written AS (
       INSERT INTO events (accepted_at, created_at, seq, topic_offset, topic_partition, fingerprint, listed, id, type, store_id,
         entity_id, traceparent, endpoint_ids, body)
       SELECT at, at, nextval('event_seq'), n, 0, 0, true, id, 'order.old', 'default', $3, '00-' || md5(id) || '-1111111111111111-00',
         ARRAY[$1], convert_to(format('{"id":"%s","type":"order.old","data":{}}', id), 'UTF8')
       FROM generate_series(1, $5) n, LATERAL (SELECT now() - $2 * interval '24 hours' AS at, 'evt_' || left(md5($3 || n), 24) AS id) event
       RETURNING *)
     INSERT INTO deliveries (accepted_at, updated_at, sequence, event_id, endpoint_id, type, store_id, status, steps)
     SELECT accepted_at, accepted_at, 1, id, $1, type, store_id, $4, $6 FROM written`,
    [
      endpointId,
      daysAgo,
      name,
      status,
      count,
      JSON.stringify([{ sequence: 1, status, at: Date.now() - daysAgo * 86_400_000, ...step }]),
    ],
  );
}

export function retention(installation: () => Installation): void {
  test('pruning while sending drops what has ended, keeps live work, and fails what is stuck', async () => {
    const cw = installation();
    const root = clientOf(cw);
    const [old, busy] = [await subscribe(cw, undefined, { status: 'paused' }), await subscribe(cw)];
    for (const status of ['delivered', 'failed', 'cancelled']) {
      await seed(cw, old.id, 40, `dropped ${status}`, status, 1500);
      await seed(cw, old.id, 35, `thinned ${status}`, status, 1500);
    }
    for (const status of ['pending', 'held', 'retrying']) await seed(cw, old.id, 35, `stuck ${status}`, status);
    await seed(cw, old.id, 35, 'live retry', 'retrying', 1, { next_attempt_at: Date.now() + 3600_000 });
    await seed(cw, old.id, 35, 'replayed', 'failed');
    await root.post(`/v1/deliveries/${(await old.deliveries('entity_id=replayed'))[0].id}/replay`);
    await seed(cw, old.id, 29, 'recent', 'delivered');
    // An endpoint that always has ordered work waiting must lose its old positions too.
    const ordered = await subscribe(cw, undefined, { status: 'paused', ordering: 'entity' });
    await ordered.settled(await ordered.publish(), 'held');
    await root.finished(await root.post('/v1/deliveries/discard', { type: 'never.sent' }));
    await kcat.produce(cw.brokers, cw.topic('inbox'), ['rejected long ago']);
    await rejectedWith(cw, 'rejected long ago');
    await cw.sql(`
      INSERT INTO event_marks VALUES ('2001-01-01', -2, -1);
      INSERT INTO search_segments VALUES (DEFAULT, -2, -1, '2001-01-01', '2001-01-01', 0, true, 0);
      INSERT INTO delivery_stats VALUES ('minute', '*', now() - interval '4 days', 1, 0, 0, 0, 0), ('hour', '*', now() - interval '4 days', 1, 0, 0, 0, 0);
      INSERT INTO entity_positions VALUES (now() - interval '9 days', 0, '${ordered.id}', 'gone'), (now() - interval '6 days', 0, '${ordered.id}', 'kept');
      UPDATE rejected SET rejected_at = now() - interval '31 days';
      UPDATE jobs SET finished_at = now() - interval '31 days' WHERE finished_at IS NOT NULL`);

    let pruning = true;
    let sent = 0;
    const sending = (async () => {
      while (pruning) await busy.settled(await busy.publish(), 'delivered').then(() => sent++);
    })();
    // Each audit process prunes when it starts.
    await cw.serve(['audit']);
    await eventually(async () => expect(await cw.sql('SELECT FROM jobs')).toEqual([])).finally(() => (pruning = false));
    await sending;
    expect(busy.requests).toHaveLength(sent);

    const left = async () =>
      (await old.deliveries()).map(({ entity_id, status, reason }) => [entity_id, status, reason]);
    await eventually(async () =>
      expect((await left()).sort()).toEqual([
        ['live retry', 'retrying', null],
        ['recent', 'delivered', null],
        ['replayed', 'held', expect.any(String)],
        ...['held', 'pending', 'retrying'].map((was) => [`stuck ${was}`, 'failed', 'expired']),
      ]),
    );
    const [counts] = await cw.sql(`SELECT
      to_regclass('events_' || to_char((now() - 40 * interval '24 hours') AT TIME ZONE 'UTC', 'YYYYMMDD')) AS partition,
      (SELECT count(*) FROM events WHERE type = 'order.old') AS events, (SELECT count(*) FROM rejected) AS rejected,
      (SELECT count(*) FROM event_marks WHERE last_seq < 0) AS marks,
      ARRAY(SELECT grain FROM delivery_stats WHERE bucket < now() - interval '1 day') AS stats,
      ARRAY(SELECT entity FROM entity_positions WHERE endpoint_id = '${ordered.id}') AS positions`);
    expect(counts).toEqual({ partition: null, events: 6, rejected: 0, marks: 0, stats: ['hour'], positions: ['kept'] });

    expect(await cw.sql('SELECT FROM search_segments WHERE last_seq < 0')).toEqual([]);
    expect((await root.get('/v1/events?q=live%20retry')).data).toHaveLength(1);

    await old.change({ status: 'active' });
    await old.arrived(1);
  });
}
