// `npm run bench -- --against <commit>`: this checkout beside another commit, in alternating runs.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../test/rig/execute.js';
import { buildCommit } from '../test/rig/released.js';
import { selfSigned } from './load/certificate.js';
import { chosen, figure, report } from './report.js';
import { Trial, type Shape } from './scenarios/trial.js';
import { byShopify, byWooCommerce } from './scenarios/ways.js';
import { up, type Stack } from './stack.js';

/** An even number, so that each side runs first equally often. */
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 8);
const SECONDS = Number(process.env.BENCH_SECONDS ?? 5);
const WARM_UP_SECONDS = 8;
const CALM_RATE = 200;
const WEIGHED_EVENTS = 20_000;

/** By their names. */
type Figures = Record<string, number>;
type Pair<Side> = [theirs: Side, ours: Side];

interface Case {
  shape: Partial<Shape> | (() => Promise<Partial<Shape>>);
  rounds: number;
  warmUp?(trial: Trial): Promise<unknown>;
  measure(trial: Trial, stack: Stack): Promise<Figures>;
}

const rate = (name: string, shape: Case['shape']): Case => ({
  shape,
  rounds: ROUNDS,
  warmUp: (trial) => trial.flood(WARM_UP_SECONDS),
  measure: async (trial) => ({ [`${name}, per second`]: (await trial.flood(SECONDS)).perSecond }),
});

async function shopShape(): Promise<Partial<Shape>> {
  const certificate = await selfSigned();
  return {
    stores: 1,
    endpointsPerStore: 3,
    toAll: true,
    way: byWooCommerce,
    certificate,
    options: { event_types: ['order.placed'], tls: { ca: certificate.cert } },
    firstOptions: { ordering: 'entity' },
  };
}

const calm: Case = {
  shape: { stores: 20 },
  rounds: ROUNDS,
  warmUp: (trial) => trial.pace(CALM_RATE, WARM_UP_SECONDS),
  async measure(trial) {
    const { p50, p99 } = await trial.pace(CALM_RATE, 2 * SECONDS);
    return { [`${CALM_RATE} events a second, p50 in ms`]: p50, [`${CALM_RATE} events a second, p99 in ms`]: p99 };
  },
};

async function storedBytes({ cw, dir }: Stack): Promise<{ postgres: number; kafka: number }> {
  // The backlog is left out: nothing is kept there, and it may shrink meanwhile from what earlier cases left.
  const [database] = await cw.sql<{ bytes: string }>(
    `SELECT sum(pg_total_relation_size(relid)) AS bytes FROM pg_stat_user_tables WHERE relname NOT LIKE 'backlog%'`,
  );
  const files = readdirSync(join(dir, 'kafka'), { recursive: true, encoding: 'utf8' });
  const segments = files.filter((name) => /cartwire\..*\.log$/.test(name));
  const kafka = segments.reduce((sum, name) => sum + statSync(join(dir, 'kafka', name)).size, 0);
  return { postgres: Number(database!.bytes), kafka };
}

const bytes: Case = {
  shape: {},
  rounds: 1,
  async measure(trial, stack) {
    const before = await storedBytes(stack);
    await trial.drain(() => trial.stock(WEIGHED_EVENTS));
    const { postgres, kafka } = await storedBytes(stack);
    return {
      'bytes kept in Postgres for an order of 1 KB': Math.round((postgres - before.postgres) / WEIGHED_EVENTS),
      'bytes written to Kafka for it': Math.round((kafka - before.kafka) / WEIGHED_EVENTS),
    };
  },
};

/** The calm rate and the bytes come first, while neither database has anything to vacuum, or free space to fill. */
const CASES: Record<string, Case> = {
  calm,
  bytes,
  single: rate('orders of 1 KB, each to one endpoint', {}),
  fanout: rate('each to 10 endpoints', { stores: 1, endpointsPerStore: 10, toAll: true }),
  source: rate('through a Shopify source', { way: byShopify }),
  shop: rate('a recorded order to 3 HTTPS endpoints', shopShape),
  large: rate('orders of 8 KB', { bytes: 8000 }),
};

/** Between two middle values it takes the geometric mean, in which a ratio and its inverse cancel out. */
function medianOf(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return Math.sqrt(sorted[(sorted.length - 1) >> 1]! * sorted[sorted.length >> 1]!);
}

/** A shared host's speed changes within a minute. So runs are short, and each is compared with the one beside it. */
async function alternate(one: Case, stacks: Pair<Stack>, trials: Pair<Trial>): Promise<Pair<Figures>[]> {
  for (const trial of trials) await one.warmUp?.(trial);
  const pairs: Pair<Figures>[] = [];
  for (let round = 0; round < one.rounds; round++) {
    const pair: Pair<Figures> = [{}, {}];
    for (const side of round % 2 === 0 ? ([0, 1] as const) : ([1, 0] as const)) {
      // The two share a disk, and neither is to wait while the other's writes are flushed.
      await execute('sync', []);
      pair[side] = await one.measure(trials[side], stacks[side]);
    }
    pairs.push(pair);
  }
  return pairs;
}

const rounded = (value: number): string => figure(value < 100 ? value : Math.round(value));

function reportPairs(pairs: Pair<Figures>[]): void {
  for (const name of Object.keys(pairs[0]![0])) {
    const medianOn = (side: 0 | 1) => rounded(medianOf(pairs.map((pair) => pair[side][name]!)));
    const ratios = pairs.map(([theirs, ours]) => ours[name]! / theirs[name]!);
    const range = pairs.length > 1 ? ` (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})` : '';
    report(name, medianOn(0), medianOn(1), `${medianOf(ratios).toFixed(2)}x${range}`);
  }
}

async function race(one: Case, stacks: Pair<Stack>): Promise<void> {
  const shape = typeof one.shape === 'function' ? await one.shape() : one.shape;
  const pairs = await Trial.run(stacks[0].cw, shape, (theirs) =>
    Trial.run(stacks[1].cw, shape, (ours) => alternate(one, stacks, [theirs, ours])),
  );
  reportPairs(pairs);
}

export async function against(commit: string, names: string[]): Promise<void> {
  const cases = chosen(CASES, [], names);
  const built = await buildCommit(commit);
  const stacks: Stack[] = [];
  try {
    for (const bin of [built.bin, undefined]) stacks.push(await up({}, bin));
    report(`medians of ${ROUNDS} pairs of runs`, commit, 'this checkout', 'ratio (range)');
    for (const [, one] of cases) await race(one, stacks as Pair<Stack>);
  } finally {
    for (const stack of stacks) await stack.stop();
    built.remove();
  }
}
