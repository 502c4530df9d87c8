// `npm run bench -- --against <commit>`: this checkout beside another commit, in alternating runs.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execute } from '../test/rig/execute.js';
import { buildCommit } from '../test/rig/released.js';
import { selfSigned } from './load/certificate.js';
import { chosen, figure, report } from './report.js';
import { rateOf, SECONDS } from './scenarios/rates.js';
import { Trial, type Shape } from './scenarios/trial.js';
import { byShopify, byWooCommerce } from './scenarios/ways.js';
import { up, type Stack } from './stack.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const CALM_RATE = 200;
const WEIGHED_EVENTS = 20_000;

/** Figures by their names. */
type Measure = (stack: Stack) => Promise<Record<string, number>>;

const rate =
  (name: string, shape: Partial<Shape>): Measure =>
  async ({ cw }) => ({ [`${name}, per second`]: await rateOf(cw, shape) });

export async function shopShape(): Promise<Partial<Shape>> {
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

const calm: Measure = ({ cw }) =>
  Trial.run(cw, { stores: 20 }, async (trial) => {
    await trial.pace(CALM_RATE, SECONDS / 2);
    const { p50, p99 } = await trial.pace(CALM_RATE, 2 * SECONDS);
    return { [`${CALM_RATE} events a second, p50 in ms`]: p50, [`${CALM_RATE} events a second, p99 in ms`]: p99 };
  });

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

const bytes: Measure = (stack) =>
  Trial.run(stack.cw, {}, async (trial) => {
    const before = await storedBytes(stack);
    await trial.drain(() => trial.stock(WEIGHED_EVENTS));
    const { postgres, kafka } = await storedBytes(stack);
    return {
      'bytes kept in Postgres for an order of 1 KB': Math.round((postgres - before.postgres) / WEIGHED_EVENTS),
      'bytes written to Kafka for it': Math.round((kafka - before.kafka) / WEIGHED_EVENTS),
    };
  });

/** The calm rate and the bytes come first, while neither database has anything to vacuum, or free space to fill. */
const CASES: Record<string, Measure> = {
  calm,
  bytes,
  single: rate('orders of 1 KB, each to one endpoint', {}),
  fanout: rate('each to 10 endpoints', { stores: 1, endpointsPerStore: 10, toAll: true }),
  source: rate('through a Shopify source', { way: byShopify }),
  shop: async (stack) => rate('a recorded order to 3 HTTPS endpoints', await shopShape())(stack),
  large: rate('orders of 8 KB', { bytes: 8000 }),
};

const medianOf = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

async function race(measure: Measure, stacks: [theirs: Stack, ours: Stack], rounds: number): Promise<void> {
  const results = new Map(stacks.map((stack) => [stack, [] as Record<string, number>[]]));
  for (let round = 0; round < rounds; round++)
    for (const stack of round % 2 === 0 ? stacks : stacks.toReversed()) {
      // The two share a disk, and neither is to wait while the other's writes are flushed.
      await execute('sync', []);
      results.get(stack)!.push(await measure(stack));
    }
  for (const name of Object.keys(results.get(stacks[0])![0]!)) {
    const [theirs, ours] = stacks.map((stack) => medianOf(results.get(stack)!.map((figures) => figures[name]!)));
    report(name, figure(theirs!), figure(ours!), `${(ours! / theirs!).toFixed(2)}x`);
  }
}

export async function against(commit: string, names: string[]): Promise<void> {
  const cases = chosen(CASES, [], names);
  const built = await buildCommit(commit);
  const stacks: Stack[] = [];
  try {
    for (const bin of [built.bin, undefined]) stacks.push(await up({}, bin));
    report(`medians of ${ROUNDS} alternating runs`, commit, 'this checkout', 'ratio');
    for (const [name, measure] of cases) await race(measure, stacks as [Stack, Stack], name === 'bytes' ? 1 : ROUNDS);
  } finally {
    for (const stack of stacks) await stack.stop();
    built.remove();
  }
}
