import { install, startSharedServers } from '../../test/rig/index.js';
import { benchQueries } from '../queries.js';
import { figure, report } from '../report.js';

const SHOWN = 10;

/** Only the API runs, so that nothing works on the seeded rows. */
export async function queries(): Promise<void> {
  const stopServers = await startSharedServers();
  const cw = await install();
  try {
    await cw.serve(['api']);
    const result = await benchQueries(cw, { attempts: Number(process.env.BENCH_ATTEMPTS ?? 5_000_000) });
    const slowest = result.queries.toSorted((a, b) => b.p95_ms - a.p95_ms);
    report(
      `${slowest.length} queries over ${figure(result.attempts)} attempts`,
      `median p95 ${figure(slowest[slowest.length >> 1]!.p95_ms, ' ms')}`,
    );
    for (const { name, key, p50_ms, p95_ms } of slowest.slice(0, SHOWN))
      report(`${name} (${key})`, `p50 ${figure(p50_ms, ' ms')}`, `p95 ${figure(p95_ms, ' ms')}`);
  } finally {
    await cw.stop();
    await stopServers();
  }
}
