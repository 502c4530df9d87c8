import { retryTime, classifyStatus } from './rules.js';

test.each([
  ['delivered', [200, 202, 204, 299]],
  ['retryable', [null, 408, 425, 429, 500, 503, 599]],
  ['refused', [301, 307, 400, 401, 404, 413]],
  ['gone', [410]],
])('%s', (responseClass, statuses) => expect(statuses.map(classifyStatus)).toEqual(statuses.map(() => responseClass)));

const now = Date.parse('2027-01-01T00:00:00Z');
const wait = (retryAfter, failures = 1, chance = 0) =>
  retryTime({ retry_schedule_seconds: [5, 60] }, failures, retryAfter, now, chance) - now;

test('the schedule is followed with 20% of jitter, to its end', () => {
  expect([wait(undefined, 1, 0), wait(undefined, 1, 0.5), wait(undefined, 2, 0)]).toEqual([4000, 5000, 48_000]);
  expect(wait(undefined, 2, 1)).toBeCloseTo(72_000, -1);
  expect(wait('30', 3)).toBeNaN();
});

test.each([
  ['30', 30_000],
  ['Fri, 01 Jan 2027 00:10:00 GMT', 600_000],
  ['99999999999', 12 * 3600_000],
  ['Thu, 31 Dec 2026 00:00:00 GMT', 4000],
  ['1', 4000],
  ['-1', 4000],
  ['soon', 4000],
])('Retry-After: %s waits %i ms', (header, ms) => expect(wait(header)).toBe(ms));
