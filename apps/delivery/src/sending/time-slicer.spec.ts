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

test.each([
  [0.5, 'aa bb aa bb'],
  [2, 'a b a b a b a b'],
])('waiting work of %d ms a piece is done in the turns "%s"', async (ms, expected) => {
  const timeSlicer = new TimeSlicer();
  let turns = '';
  const work = (name) => () => {
    now += ms;
    if (!/\w$/.test(turns)) queueMicrotask(() => (turns += ' '));
    turns += name;
  };
  const owners = [{ name: 'a' }, { name: 'b' }];
  await Promise.all(owners.flatMap((owner) => [1, 2, 3, 4].map(() => timeSlicer.run(owner, work(owner.name), true))));
  expect(turns.trim()).toBe(expected);
});

test('waiting work that throws fails alone', async () => {
  const timeSlicer = new TimeSlicer();
  const owner = {};
  const all = [() => JSON.parse('{'), () => 'made'].map((work) => timeSlicer.run(owner, work, true));
  expect(await Promise.allSettled(all)).toMatchObject([{ status: 'rejected' }, { value: 'made' }]);
  expect(await timeSlicer.run(owner, () => 'later', true)).toBe('later');
});
