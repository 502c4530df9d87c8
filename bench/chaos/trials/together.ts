import { range } from '../../load/endpoints.js';
import { nothingLost, zero, type Checks } from '../checks.js';
import { kill, underLoad, type Fault } from '../under-load.js';
import { failing, quickRetries } from '../witness.js';

/** Fanout and delivery share their processes, as under `up`, so most deliveries take the short cut. */
const SHAPE = { brokers: 1, copies: 2, fanoutBesideDelivery: true };
const LOAD = { events: 15_000, perSecond: 500, endpoints: 20 };

const SLOW_MS = 3000;
/** A kill repeats what was not committed: all since the oldest open request, and since Postgres went away. */
const MOST_REPEATED = (2 * SLOW_MS * LOAD.perSecond) / 1000;

/** Now and then a prompt receiver is slow, so that every hand-over and crash meets open requests. */
function receivers() {
  let requests = 0;
  return {
    answerMs: (endpoint: number) => (++requests % 199 === 0 ? SLOW_MS : [0, 0, 20, 300][endpoint % 4]!),
    statusOf: failing(0.02),
    options: quickRetries(1),
  };
}

export async function together(show: (checks: Checks) => void): Promise<Checks> {
  const rolled = await underLoad(SHAPE, LOAD, receivers(), (cluster) => [
    ['add a process', () => cluster.start('delivery', 2)],
    ...range(2).map((copy): Fault => ['SIGTERM', () => cluster.restart('delivery', copy, 'stop')]),
  ]);
  show([...nothingLost(rolled), zero('duplicates', rolled.duplicates)]);

  const crashed = await underLoad(SHAPE, LOAD, receivers(), (cluster) => {
    const { postgres } = cluster.servers;
    const killWithoutPostgres = async () => {
      await postgres.kill('SIGQUIT');
      await cluster.end('delivery', 1, 'kill');
      await postgres.start();
      await cluster.start('delivery', 1);
    };
    return [kill(cluster, 'delivery'), ['crash Postgres and kill -9 delivery', killWithoutPostgres]];
  });
  return [...nothingLost(crashed), ['duplicates', crashed.duplicates, crashed.duplicates < 2 * MOST_REPEATED]];
}
