import { jest } from '@jest/globals';
import { TimeSlicer } from './time-slicer.js';

let now = 0;
beforeAll(() => jest.spyOn(performance, 'now').mockImplementation(() => now));
afterAll(() => jest.restoreAllMocks());

test.each([
  [0.001, 100],
  [1, 5],
  [4, 2],
  [20, 1],
])('of 100 bodies that take %d ms each, %i are made at once, and a neighbour waits for none', async (ms, atOnce) => {
  const timeSlicer = new TimeSlicer();
  const [endpoint, neighbour] = [{}, {}];
  const made = [];
  const all = Array.from({ length: 100 }, (_, n) => timeSlicer.run(endpoint, () => ((now += ms), made.push(n))));
  expect(made).toHaveLength(atOnce);
  expect(timeSlicer.run(neighbour, () => 'at once')).toBe('at once');
  await Promise.all(all);
  expect(made).toEqual([...all.keys()]);
});
