import { advanced, roundOf, scheduledPlan } from './plan.js';

/** The pages that a day's scheduled syncs read besides the changes, where each pass is this many pages long. */
function pagesInADay(seconds, length) {
  const source = { platform: 'magento', options: { sync_interval_seconds: seconds } };
  let pages = 0;
  let plan = null;
  for (let time = 0; time < 86_400; time += seconds) {
    plan = scheduledPlan(source, plan);
    for (let round; (round = roundOf(plan));) {
      const { over, cursor = '1' } = round.passes[0];
      if (over !== 'changes') pages++;
      plan = advanced(plan, over === 'changes' || Number(cursor) >= length ? undefined : String(Number(cursor) + 1));
    }
  }
  return pages;
}

test.each([60, 100, 600, 900, 3600])(
  'with a sync every %i s, a large shop gives 40 pages a quarter of an hour',
  (seconds) => {
    expect(pagesInADay(seconds, Infinity)).toBe(40 * 96);
  },
);

test.each([60, 100, 600, 900])('with a sync every %i s, a small shop is read once a quarter of an hour', (seconds) => {
  expect(pagesInADay(seconds, 1)).toBe(5 * 96);
});
