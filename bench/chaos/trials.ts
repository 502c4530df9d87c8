import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '#runtime';
import { range } from '../load/endpoints.js';
import { Cluster, type ClusterShape } from './cluster.js';
import { chance, shuffled } from './seeded.js';
import { Shop, type Load } from './shop.js';
import { Witness, type Findings, type Receivers } from './witness.js';

/** What was seen, and whether that is what had to be. */
export type Checks = [what: string, value: number, holds: boolean][];

type Harm = [name: string, inflict: () => Promise<unknown>];

const zero = (what: string, value: number): Checks[number] => [what, value, value === 0];
const nothingLost = ({ lost, unlogged }: Findings): Checks => [
  zero('lost', lost),
  zero('differences between the log and the receivers', unlogged),
];

/** Publishes a load, and inflicts the harms one after another at even steps of it. */
function underLoad(
  shape: ClusterShape,
  load: Load,
  receivers: Receivers,
  harmsOf: (cluster: Cluster, witness: Witness) => Harm[],
  quietMs?: number,
): Promise<Findings> {
  return Cluster.run(shape, async (cluster) => {
    const witness = await Witness.open(cluster.cw, load, receivers);
    const shop = new Shop(cluster, load);
    const harms = harmsOf(cluster, witness);
    for (const [index, [name, inflict]] of harms.entries()) {
      await shop.reached((index + 0.5 + chance('moment', index) / 2) / (harms.length + 1));
      console.log(`  at ${shop.published} published, ${witness.taken.size} arrived: ${name}`);
      await inflict();
    }
    await shop.done;
    return witness.findings(quietMs);
  });
}

const kill = (cluster: Cluster, name: (typeof SERVICES)[number], copy = 0): Harm => [
  `kill -9 ${name}`,
  () => cluster.restart(name, copy, 'kill'),
];
const failing = (share: number) => (number: number, nth: number) => (chance('status', number, nth) < share ? 500 : 200);
const quickRetries = (seconds: number) => ({ retry_schedule_seconds: range(50).map(() => seconds) });

export async function crashes(): Promise<Checks> {
  const load = { events: 100_000, perSecond: 600, endpoints: 20 };
  const findings = await underLoad(
    { brokers: 3, copies: 2 },
    load,
    { statusOf: failing(0.02), options: quickRetries(1) },
    (cluster) => {
      const killLeader = async () => {
        const broker = await cluster.leadingBroker();
        await broker.kill();
        await sleep(12_000);
        await broker.start();
      };
      return shuffled<Harm>([
        ...SERVICES.map((name) => kill(cluster, name, 1)),
        kill(cluster, 'delivery'),
        ['kill -9 the leading broker', killLeader],
        ['restart Postgres', () => cluster.postgres.stop().then(() => cluster.postgres.start())],
        ['crash Postgres', () => cluster.postgres.kill('SIGQUIT').then(() => cluster.postgres.start())],
        ['add a delivery process', () => cluster.start('delivery', 2)],
      ]);
    },
  );
  return [...nothingLost(findings), ['duplicates', findings.duplicates, findings.duplicates < load.events / 100]];
}

export async function rolling(): Promise<Checks> {
  const slow = {
    answerMs: (endpoint: number) => [0, 100, 1000, 3000][endpoint % 4]!,
    statusOf: failing(0.02),
    options: quickRetries(1),
  };
  const findings = await underLoad(
    { brokers: 1, copies: 2 },
    { events: 40_000, perSecond: 400, endpoints: 20 },
    slow,
    (cluster) => [
      [
        'add a delivery and a fanout process',
        () => Promise.all([cluster.start('delivery', 2), cluster.start('fanout', 2)]),
      ],
      ...SERVICES.flatMap((name) =>
        range(2).map((copy): Harm => [`SIGTERM ${name}`, () => cluster.restart(name, copy, 'stop')]),
      ),
    ],
  );
  return [...nothingLost(findings), zero('duplicates', findings.duplicates)];
}

export async function outage(): Promise<Checks> {
  const load = { events: 45_000, perSecond: 500, endpoints: 20 };
  let duringOutage = 0;
  const findings = await underLoad(
    { brokers: 1, copies: 1 },
    load,
    { statusOf: failing(0.02), options: quickRetries(5) },
    (cluster, witness) => {
      const postgresAway = async () => {
        await cluster.postgres.stop();
        const before = witness.taken.size;
        await sleep(60_000);
        duringOutage = witness.taken.size - before;
        await cluster.postgres.start();
      };
      const addPartitions = async () => {
        await cluster.addPartitions(9);
        await Promise.all([cluster.restart('delivery', 0, 'stop'), cluster.restart('fanout', 0, 'stop')]);
      };
      return [
        ['add partitions while retries wait', addPartitions],
        ['Postgres away for 60 s', postgresAway],
      ];
    },
  );
  return [
    ...nothingLost(findings),
    zero('duplicates', findings.duplicates),
    ['arrived while Postgres was away', duringOutage, duringOutage > load.events / 3],
  ];
}

export async function ordered(): Promise<Checks> {
  const load = { events: 50_000, perSecond: 700, endpoints: 10, entities: 500 };
  const receivers = { statusOf: failing(0.2), options: { ordering: 'entity', ...quickRetries(0.2) } };
  const findings = await underLoad({ brokers: 1, copies: 2 }, load, receivers, (cluster) =>
    shuffled([
      kill(cluster, 'delivery', 0),
      kill(cluster, 'delivery', 1),
      kill(cluster, 'fanout'),
      kill(cluster, 'ingest'),
      kill(cluster, 'audit'),
    ]),
  );
  return [...nothingLost(findings), zero('inversions', findings.inversions), ['duplicates', findings.duplicates, true]];
}

/** 10,000 first attempts are answered with 500 at one moment, and retried after 60 s ± 20%. */
export function jitter(): Promise<Checks> {
  const load = { events: 10_000, perSecond: 5000, endpoints: 1000 };
  return Cluster.run({ brokers: 1, copies: 1 }, async (cluster) => {
    let failAt = Infinity;
    const options = { retry_schedule_seconds: [60], timeout_ms: 30_000 };
    const witness = await Witness.open(cluster.cw, load, {
      options,
      statusOf: (_, nth) => (nth === 0 ? 500 : 200),
      answerMs: () => Math.max(0, failAt - Date.now()),
    });
    failAt = Date.now() + 15_000;
    await new Shop(cluster, load).done;
    const findings = await witness.findings(120_000);
    const arrivals = [...witness.arrivals.values()];
    const waits = arrivals.map(([, retried]) => (retried! - failAt) / 1000);
    const tenths = range(10).map((tenth) => waits.filter((wait) => Math.floor((wait - 48) / 2.4) === tenth).length);
    return [
      ...nothingLost(findings),
      zero('first attempts that missed the moment', arrivals.filter(([first]) => first! > failAt).length),
      zero('retries before 48 s', waits.filter((wait) => wait < 48).length),
      ['fewest retries in a tenth of the window', Math.min(...tenths), Math.min(...tenths) > 600],
      ['most retries in a tenth of the window', Math.max(...tenths), Math.max(...tenths) < 1400],
      ['seconds until the last retry', Math.max(...waits), Math.max(...waits) < 75],
    ];
  });
}

/** Shows that the loss check can fail. */
export async function sabotage(): Promise<Checks> {
  const env = { delivery: { NODE_OPTIONS: `--import ${new URL('commit-early.js', import.meta.url).href}` } };
  const receivers = { answerMs: () => 100, options: { max_concurrency: 8 } };
  const { lost } = await underLoad(
    { brokers: 1, copies: 1, env },
    { events: 2000, perSecond: 500, endpoints: 4 },
    receivers,
    (cluster) => [kill(cluster, 'delivery')],
    20_000,
  );
  return [['lost when offsets are committed before the sends', lost, lost > 0]];
}
