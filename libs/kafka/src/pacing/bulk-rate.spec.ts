import { BulkRate } from './bulk-rate.js';

/** Plays 20 s of bulk work against a stage that takes `capacity` events a second and tells its progress every 100 ms. */
function play(capacity, tripMs = 0, besideLiveEvents = false) {
  const rate = new BulkRate();
  const [history, seen] = [[], []];
  let [admitted, done, told, longestWaitMs] = [0, 0, 0, 0];
  for (let at = 0; at < 20_000; at++) {
    history.push((admitted += rate.perSecond / 1000));
    done = Math.min(history[at - tripMs] ?? 0, done + capacity / 1000);
    if (at % 100 === 0) told = done;
    if (at > 3000) longestWaitMs = Math.max(longestWaitMs, (1000 * (admitted - done)) / capacity);
    if (at % 35 !== 0) continue;
    seen.push({ at, admitted });
    rate.update({ at, admitted, delayMs: at - (seen.find((one) => one.admitted > told)?.at ?? at) }, besideLiveEvents);
  }
  return { use: done / 20 / capacity, longestWaitMs };
}

test.each([700, 3000, 20_000])('a stage that takes %i events a second is kept busy, with a short queue', (capacity) => {
  const { use, longestWaitMs } = play(capacity);
  expect(use).toBeGreaterThan(0.85);
  expect(longestWaitMs).toBeLessThan(180);
});

test('beside live events, a stage keeps time to spare', () => {
  const [alone, beside] = [play(3000), play(3000, 0, true)];
  expect(beside.use).toBeGreaterThan(0.6);
  expect(beside.use).toBeLessThan(alone.use);
  expect(beside.longestWaitMs).toBeLessThan(alone.longestWaitMs);
});

test.each([70, 200])('a trip of %i ms, which bulk work does not cause, does not hold it back', (tripMs) =>
  expect(play(5000, tripMs).use).toBeGreaterThan(0.5),
);

test('a stage that is slower than the usual lowest rate still has a bounded queue', () =>
  expect(play(300).longestWaitMs).toBeLessThan(700));
