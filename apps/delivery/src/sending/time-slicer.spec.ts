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
  const clock = setInterval(() => (now += 100), 1);
  await Promise.all(all).finally(() => clearInterval(clock));
  expect(made).toEqual([...all.keys()]);
});

test('work that is costly again and again rests, and work that was slow once passes it meanwhile', async () => {
  const timeSlicer = new TimeSlicer();
  const [greedy, unlucky] = [{}, {}];
  const made = [];
  const run = (owner, name, ms, waits = false) => timeSlicer.run(owner, () => ((now += ms), made.push(name)), waits);
  run(unlucky, 'slow once', 20);
  const [, second, third] = [1, 2, 3].map((n) => run(greedy, `costly ${n}`, 20));
  await second;
  await run(unlucky, 'quick', 0);
  now += 39;
  await run({}, 'waited', 0, true);
  expect(made).toEqual(['slow once', 'costly 1', 'costly 2', 'quick', 'waited']);
  now += 1;
  await third;
  expect(made.at(-1)).toBe('costly 3');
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

test('an owner whose work is costly only now and then cannot keep a resting one waiting', async () => {
  const timeSlicer = new TimeSlicer();
  const [resting, mixed] = [{}, {}];
  const made = [];
  const run = (owner, name, ms) => timeSlicer.run(owner, () => ((now += ms), made.push(name)), true);
  await Promise.all([run(resting, 'costly', 20), run(resting, 'costly', 20)]);
  const all = [run(resting, 'rested', 0), ...[20, 2, 20, 2, 20, 2].map((ms) => run(mixed, 'mixed', ms))];
  await all.at(-1);
  now += 1000;
  await Promise.all(all);
  expect(made.slice(2).join(' ')).toBe('mixed mixed mixed rested mixed mixed mixed');
});
