import fc from 'fast-check';
import { tierFor, timerMs, unreadMs } from './tiers.js';

test('any wait goes down the ladder and ends on its very millisecond', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 7 * 86_400_000 }), (wait) => {
      let [remaining, hops] = [wait, 0];
      for (; remaining > 0; hops++) {
        const tier = tierFor(remaining);
        remaining -= unreadMs(tier);
        remaining -= timerMs(tier, remaining);
      }
      expect(remaining).toBe(0);
      expect(hops).toBeLessThan(50);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a default wait starts on its own tier, whatever its jitter', () => {
  for (const share of [0.8, 1.2])
    expect([5, 60, 300, 1800, 7200, 43_200].map((seconds) => tierFor(seconds * 1000 * share))).toEqual(
      ['5s', '1m', '5m', '30m', '2h', '12h'].map((tier) => `retry.${tier}`),
    );
});
