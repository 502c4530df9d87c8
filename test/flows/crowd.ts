import { subscribe } from './subscribe.js';

/** Many endpoints with one receiver and one event type. They are copied in the database, as the API would take long. */
export async function subscribeCrowd(cw, count, answer, options) {
  const crowd = await subscribe(cw, answer, options);
  await cw.sql(
    `INSERT INTO endpoints SELECT copy.* FROM endpoints e, generate_series(2, $2) n,
       jsonb_populate_record(e, jsonb_build_object('id', 'ep_' || left(md5(e.id || n), 16))) copy
     WHERE e.id = $1`,
    [crowd.id, count],
  );
  return crowd;
}
