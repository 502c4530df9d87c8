import pg from 'pg';
import { clientOf } from '../api/client.js';
import { eventually, type Installation } from '../rig/index.js';
import { HERE } from './set-up.js';

const UIDS = ['turn-1', 'turn-2', 'turn-3'];
const SECOND = `options ->> 'uid' = '${UIDS[1]}'`;

const apply = (cw: Installation, description: string) =>
  cw.api('POST', '/v1/configuration/apply', {
    configuration: { endpoints: UIDS.map((uid) => ({ uid, url: HERE, description })) },
  });

const waiting = (cw: Installation, count: number) =>
  eventually(async () =>
    expect(
      await cw.sql(`SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`),
    ).toHaveLength(count),
  );

/** Applies a change of three endpoints, and stops it at the second for `meanwhile`. Gives the reply. */
async function interrupted(cw: Installation, meanwhile: (holder: pg.Client) => Promise<unknown>) {
  await apply(cw, 'Before');
  const holder = new pg.Client(cw.databaseUrl);
  await holder.connect();
  let applying;
  try {
    await holder.query(`BEGIN; SELECT FROM endpoints WHERE ${SECOND} FOR NO KEY UPDATE`);
    applying = apply(cw, 'After');
    await waiting(cw, 1);
    await meanwhile(holder);
  } finally {
    await holder.end();
  }
  return applying;
}

export function collisionTests(installed: () => Installation): void {
  test('an edit of an endpoint that the apply has yet to reach waits, and both hold', async () => {
    const cw = installed();
    let pausing;
    const reply = await interrupted(cw, () => {
      pausing = clientOf(cw).patch(`/v1/endpoints/${UIDS[2]}`, { status: 'paused' });
      return waiting(cw, 2);
    });
    expect(reply.body.changes).toMatchObject(Array(3).fill({ fields: [{ path: ['description'] }] }));
    expect(await pausing).toMatchObject({ status: 'paused', description: 'After' });
  });

  test("an apply that deadlocks with a service's own write is tried again", async () => {
    const cw = installed();
    const reply = await interrupted(cw, (holder) =>
      // On a slow machine, Postgres ends this side of the deadlock instead.
      holder
        .query(`UPDATE endpoints SET status = 'disabled' WHERE ${SECOND}`)
        .catch(({ code }) => expect(code).toBe('40P01')),
    );
    expect(reply.body.changes).toHaveLength(3);
  });
}
