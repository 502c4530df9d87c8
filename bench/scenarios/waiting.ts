import { setTimeout as sleep } from 'node:timers/promises';
import { untilLogged } from '../load/endpoints.js';
import { cpuSeconds, peakMegabytes } from '../load/processes.js';
import { figure, report, share } from '../report.js';
import type { Stack } from '../stack.js';
import { compare, SECONDS } from './rates.js';
import { Trial, type Result } from './trial.js';
import { byHttp } from './ways.js';

const STOCK = 100_000;

export const backlog = ({ cw }: Stack): Promise<void> =>
  compare(cw, {
    'draining a backlog of 100,000': () =>
      Trial.run(cw, { way: byHttp(100), options: { status: 'paused' } }, async (trial) => {
        await trial.stock(STOCK);
        await untilLogged(cw, trial.endpointIds, 'held', STOCK);
        return (await trial.drain(() => trial.changeAll('PATCH', '', { status: 'active' }))).perSecond;
      }),
    'replaying a DLQ of 100,000': () =>
      Trial.run(cw, { way: byHttp(100) }, async (trial) => {
        trial.statusOf = () => 400;
        await trial.stock(STOCK);
        await untilLogged(cw, trial.endpointIds, 'failed', STOCK);
        trial.statusOf = () => 200;
        return (await trial.drain(() => trial.changeAll('POST', '/replay', { status: 'failed' }))).perSecond;
      }),
  });

const reportLatency = (what: string, { p50, p99 }: Result) =>
  report(what, `p50 ${figure(p50, ' ms')}`, `p99 ${figure(p99, ' ms')}`);

export const latency = ({ cw }: Stack): Promise<void> =>
  Trial.run(cw, { stores: 20 }, async (trial) => {
    await trial.pace(200, 5, 10);
    reportLatency('publish to arrival at 200 events/s', await trial.pace(200, SECONDS, 10));
    trial.statusOf = (endpoint) => (endpoint < 10 ? 200 : undefined);
    await trial.stock(10_000, (turn) => 10 + (turn % 10));
    reportLatency('the same, beside 10 endpoints hanging on 10,000', await trial.pace(200, 12, 10));
  });

/** The percentage of one core that our processes use over some seconds. */
async function cpuPercent({ pids }: Stack, seconds: number): Promise<number> {
  const used = () => pids.reduce((sum, pid) => sum + cpuSeconds(pid), 0);
  const before = used();
  await sleep(seconds * 1000);
  return (100 * (used() - before)) / seconds;
}

const OF_A_CORE = '% of a core';

const peak = ({ pids }: Stack) => `peak ${Math.max(...pids.map(peakMegabytes))} MB`;

export async function idle(stack: Stack): Promise<void> {
  report('cartwire up, from nothing but cached downloads', figure(stack.readySeconds, ' s'));
  // V8 shrinks its heaps during the first quiet minute.
  await sleep(60_000);
  const shares: number[] = [];
  while (shares.length < 6) shares.push(await cpuPercent(stack, 20));
  const mean = shares.reduce((sum, one) => sum + one) / shares.length;
  const range = `${figure(Math.min(...shares))} to ${figure(Math.max(...shares), '%')} by 20 s`;
  report('idle for two minutes', figure(mean, OF_A_CORE), range);
}

export const soak = (stack: Stack): Promise<void> =>
  Trial.run(stack.cw, {}, async (trial) => {
    await trial.flood(5);
    let first: number | undefined;
    for (let minute = 1; minute <= 10; minute++) {
      const { perSecond } = await trial.flood(60);
      first ??= perSecond;
      report(`full rate, minute ${minute}`, figure(perSecond, '/s'), share(perSecond, first), peak(stack));
    }
  });

export const million = (stack: Stack): Promise<void> =>
  Trial.run(stack.cw, { stores: 1, way: byHttp(100) }, async (trial) => {
    trial.statusOf = () => 503;
    await trial.stock(1_000_000);
    // A few are between two attempts at any time.
    await untilLogged(stack.cw, trial.endpointIds, 'held', 999_800, 600_000);
    await sleep(5000);
    report('1,000,000 waiting for one dead endpoint', figure(await cpuPercent(stack, 15), OF_A_CORE), peak(stack));
    trial.statusOf = () => 200;
    const { perSecond } = await trial.drain(() => Promise.resolve());
    report('all arrived once it was back', figure(perSecond, '/s'), peak(stack));
  });
