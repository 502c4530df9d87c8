import { log } from './log.js';
import { Timers } from './timers.js';
import { deferred } from './waiting.js';

test('work runs again after a failure', async () => {
  log.level = 'silent';
  const timers = new Timers();
  const thirdRun = deferred();
  let runs = 0;
  timers.every('count', 1, () => {
    if (++runs < 3) throw new Error('not yet');
    thirdRun.resolve();
  });
  await thirdRun.promise;
  await timers.stop();
  expect(runs).toBe(3);
});

test('stopping waits for a run that is under way, but not for a pause, and nothing starts after it', async () => {
  const timers = new Timers();
  const slowRun = deferred();
  const seen = [];
  timers.every('be quick', 3_600_000, () => seen.push('quick'));
  timers.every('be slow', 1, () => slowRun.promise.then(() => seen.push('slow')));
  const stopped = timers.stop().then(() => seen.push('stopped'));
  expect(timers.signal.aborted).toBe(true);
  timers.every('be late', 1, () => seen.push('late'));
  setImmediate(slowRun.resolve);
  await stopped;
  expect(seen).toEqual(['quick', 'slow', 'stopped']);
});
