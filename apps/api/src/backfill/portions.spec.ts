import { nextPortion } from './portions.js';

const PLAIN = { max_concurrency: 64, rate_limit_per_second: null, batch: null };

/** The portions that an endpoint is given which sends so many events a second. */
function portionsAt(perSecond, endpoint = PLAIN) {
  const sizes = [];
  for (let last, now = 0; sizes.length < 20; now += (1000 * last.events) / perSecond) {
    last = { events: nextPortion(endpoint, last, 0, now), atMs: now };
    sizes.push(last.events);
  }
  return sizes;
}

test.each([5, 100, 3000])('a portion comes to take an endpoint of %i events a second about a second', (perSecond) => {
  const seconds = portionsAt(perSecond, { ...PLAIN, max_concurrency: 2 }).at(-1) / perSecond;
  expect(seconds).toBeGreaterThanOrEqual(0.7);
  expect(seconds).toBeLessThanOrEqual(1.5);
});

test("the smallest portion follows the endpoint's limits", () => {
  expect(portionsAt(1).at(-1)).toBe(32);
  expect(portionsAt(0.5, { ...PLAIN, rate_limit_per_second: 0.5 }).at(-1)).toBe(1);
});

test('the next portion waits for the last, but not for a few requests that hang', () => {
  const last = { events: 100, atMs: 0 };
  expect([nextPortion(PLAIN, last, 1, 500), nextPortion(PLAIN, last, 50, 5000)]).toEqual([0, 0]);
  expect(nextPortion(PLAIN, last, 3, 2000)).toBe(50);
});
