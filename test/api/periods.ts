import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { subscribe } from '../flows/subscribe.js';
import { call } from '../rig/http.js';
import { freePort, type Installation } from '../rig/index.js';
import { scratchDir } from '../rig/servers.js';
import { total } from './figures.js';

const [MINUTE, HOUR] = [60_000, 3_600_000];

/** An API process whose clock stands where the test puts it. */
async function stoppedApi(cw: Installation) {
  const dir = scratchDir();
  const CLOCK_FILE = join(dir.path, 'now');
  const setClock = (time: number) => {
    writeFileSync(`${CLOCK_FILE}.next`, String(time));
    renameSync(`${CLOCK_FILE}.next`, CLOCK_FILE);
  };
  setClock(Date.now());
  const port = await freePort();
  const NODE_OPTIONS = `--import=${new URL('../flows/shifted-clock.js', import.meta.url).href}`;
  const served = await cw.serve(['api'], { CARTWIRE_API_PORT: String(port), CLOCK_FILE, NODE_OPTIONS });
  const get = async (path: string) =>
    (await call('GET', `http://127.0.0.1:${port}/v1${path}`, undefined, cw.token)).body;
  return { get, setClock, close: () => served.kill().then(dir.remove) };
}

/** Its API would also work on jobs, so it runs beside no other test. */
export function periods(installation: () => Installation): void {
  test('a millisecond before, at and after a full hour, tiles, charts, counts and lists cover the same minutes', async () => {
    const cw = installation();
    const hour = Math.floor(Date.now() / HOUR) * HOUR - HOUR;
    const edges = [-1, 0, MINUTE - 1, MINUTE].map((ms) => new Date(hour - HOUR + ms).toISOString());
    const [erp, charted] = [await subscribe(cw, () => 400), await subscribe(cw)];
    const ids = await erp.publishAll(edges.map((created_at) => ({ created_at })));
    const [api] = await Promise.all([stoppedApi(cw), erp.logged({ failed: 4 })]);
    for (const [place, id] of ids.entries())
      await cw.sql('UPDATE deliveries SET updated_at = $2 WHERE event_id = $1', [id, edges[place]]);

    /** With one success in every minute that has begun by `now`. */
    async function figuresAt(now: number) {
      api.setClock(now);
      await cw.sql(
        `INSERT INTO delivery_stats
         SELECT grain, $1, date_trunc(grain, minute, 'UTC'), count(*), 0, 0, 0, 0
         FROM generate_series($2::timestamptz, $3, '1 min') minute, unnest('{minute,hour}'::text[]) grain
         GROUP BY 1, 3 ON CONFLICT (grain, endpoint_id, bucket) DO UPDATE SET succeeded = excluded.succeeded`,
        [charted.id, new Date(hour - 52 * HOUR), new Date(now - 1)],
      );
      const chart = async (query: string) => total(await api.get(`/stats?endpoint_id=${charted.id}&${query}`));
      const between = `since=${new Date(now - HOUR).toISOString()}&until=${new Date(now).toISOString()}`;
      const failed = `endpoint_id=${erp.id}&failed_since=-1h`;
      return {
        hour: [
          (await api.get(`/overview?endpoint_id=${charted.id}`)).endpoints[0].succeeded_last_hour,
          ...(await Promise.all(['since=-1h', 'since=-60m&grain=hour', between].map(chart))),
        ],
        day: await Promise.all(['since=-24h', 'since=-1d&grain=day', ''].map(chart)),
        // Beyond two days there are only whole hours.
        longer: await Promise.all(['since=-48h', 'since=-49h'].map(chart)),
        failures: [
          (await api.get(`/deliveries?${failed}`)).data.length,
          (await api.get(`/deliveries/count?${failed}`)).count,
        ],
        // `created_after` leaves out its own instant.
        events: (await api.get(`/events?type=${erp.type}&created_after=-1h`)).data.length,
      };
    }

    const always = { hour: [60, 60, 60, 60], day: [1440, 1440, 1440] };
    try {
      for (const now of [hour - 1, hour])
        expect(await figuresAt(now)).toEqual({ ...always, longer: [2880, 2940], failures: [3, 3], events: 2 });
      expect(await figuresAt(hour + 1)).toEqual({ ...always, longer: [2880, 2881], failures: [1, 1], events: 0 });
    } finally {
      await api.close();
      await cw.sql('DELETE FROM delivery_stats WHERE endpoint_id = $1', [charted.id]);
    }
  });
}
