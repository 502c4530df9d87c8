import { jest } from '@jest/globals';
import fc from 'fast-check';
import { endpointOptions } from '#contracts';
import { Breaker } from '../health/breaker.js';
import { bytesOf } from '../tasks/task.js';
import { Batching } from './batching.js';
import { TaskQueue } from './task-queue.js';
import { Lane } from './lane.js';
import { Responsiveness } from './responsiveness.js';

beforeAll(() => jest.useFakeTimers());

const options = fc.record({
  max_concurrency: fc.integer({ min: 1, max: 6 }),
  rate_limit_per_second: fc.constantFrom(null, 3, 40),
  batch: fc.option(
    fc.record({
      max_events: fc.integer({ min: 1, max: 8 }),
      max_bytes: fc.constantFrom(1024, 4000),
      max_wait_ms: fc.constantFrom(0, 300),
    }),
    { freq: 2 },
  ),
});
const moves = fc.array(
  fc.oneof(
    fc.record({ add: fc.integer({ min: 1, max: 30 }), bytes: fc.integer({ min: 10, max: 1500 }) }),
    fc.record({ answer: fc.nat(), status: fc.constantFrom(200, 500, 500, 413) }),
    fc.record({ wait: fc.integer({ min: 1, max: 1500 }) }),
    fc.record({ pause: fc.boolean() }),
  ),
  { minLength: 20, maxLength: 200 },
);

test('whatever happens, a lane keeps its limits and its order, and each task ends exactly once', () => {
  fc.assert(
    fc.property(options, moves, (chosen, script) => {
      const { max_concurrency, rate_limit_per_second: rate, batch } = chosen;
      const total = { bytes: 0 };
      const [flying, starts, ended, firstSent] = [[], [], [], new Set()];
      let [made, paused] = [0, false];
      const lane = new Lane(endpointOptions.parse(chosen), new TaskQueue(total), new Responsiveness(false), {
        admits: () => true,
        requestsElsewhere: () => 0,
        holdReason: () => (paused ? 'paused' : undefined),
        hold: (task) => ended.push(task.n),
        send: (_, tasks) => {
          expect(paused).toBe(false);
          expect(flying.push(tasks)).toBeLessThanOrEqual(lane.breaker.isOpen ? 1 : max_concurrency);
          expect(tasks.length).toBeLessThanOrEqual(batch?.max_events ?? 1);
          if (tasks.length > 1)
            expect(tasks.reduce((sum, task) => sum + task.event.body.length, 0)).toBeLessThanOrEqual(batch.max_bytes);
          starts.push(Date.now());
          for (const { n } of tasks) firstSent.add(n);
        },
      });
      const answer = (index, status) => {
        const [tasks] = flying.splice(index, 1);
        if (status === 413 && tasks.length > 1) lane.split(tasks, Date.now());
        else {
          ended.push(...tasks.map(({ n }) => n));
          if (status === 500) lane.breaker.failedRetryably(String(tasks[0].n), Date.now());
          else lane.breaker.answered(Date.now());
        }
        lane.finished(
          tasks.reduce((sum, task) => sum + bytesOf(task), 0),
          Date.now(),
        );
      };
      const wait = (ms) => (jest.advanceTimersByTime(ms), lane.overflow(Date.now()));

      for (const move of script) {
        for (let left = move.add; left > 0; left--)
          lane.add({
            n: made++,
            state: {},
            queuedAt: Date.now(),
            event: { body: Buffer.alloc(move.bytes) },
          });
        if (move.add) lane.pump(Date.now());
        if (move.status && flying.length > 0) answer(move.answer % flying.length, move.status);
        if (move.wait) wait(move.wait);
        if ('pause' in move) {
          paused = move.pause;
          lane.recheck();
        }
      }
      for (let rounds = 0; rounds < 1000 && ended.length < made; rounds++) {
        if (flying.length > 0) answer(0, 200);
        else wait(500);
      }

      expect(ended.toSorted((a, b) => a - b)).toEqual([...Array(made).keys()]);
      expect(total).toEqual({ bytes: 0 });
      expect([...firstSent]).toEqual([...firstSent].sort((a, b) => a - b));
      if (rate)
        for (const at of starts)
          expect(starts.filter((other) => other >= at && other < at + 980).length).toBeLessThanOrEqual(rate);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('the breaker opens on 20 different failures in a row, probes ever more slowly, and ramps up', () => {
  const breaker = new Breaker();
  for (let n = 0; n < 100; n++) breaker.failedRetryably(`evt_${n % 19}`, 0);
  expect(breaker.isOpen).toBe(false);
  breaker.failedRetryably('evt_19', 0);
  expect([999, 1000].map((now) => breaker.allowance(now))).toEqual([0, 1]);
  breaker.failedRetryably('evt_0', 1000);
  expect([2999, 3000].map((now) => breaker.allowance(now))).toEqual([0, 1]);
  const ramp = [3000, 3100, 3250, 3500, 3750].map((now) => (breaker.answered(now), breaker.allowance(now)));
  expect(ramp).toEqual([1, 1, 2, 4, 8]);
});

describe('the room of a lane within half a second', () => {
  function laneAfter(latencyMs, chosen) {
    const responsiveness = new Responsiveness(false);
    responsiveness.ended(true, latencyMs, 0);
    const endpoint = endpointOptions.parse({ max_concurrency: 4, ...chosen });
    return new Lane(endpoint, new TaskQueue({ bytes: 0 }), responsiveness, { requestsElsewhere: () => 0 });
  }
  const batch = (max_wait_ms) => ({ batch: { max_events: 10, max_wait_ms } });

  test.each([
    [20, 100, {}],
    [0, 600, {}],
    [5, 100, { rate_limit_per_second: 10 }],
    [0, 100, { rate_limit_per_second: 1 }],
    [120, 100, batch(200)],
    [0, 100, batch(1000)],
  ])('is %i after an answer in %i ms, with %j', (room, latencyMs, chosen) => {
    expect(laneAfter(latencyMs, chosen).roomWithin(500, 0)).toBe(room);
  });

  test('is less by each task that waits, and is gone once one has waited for half that time', () => {
    const lane = laneAfter(100, {});
    lane.queue.push({ event: { body: '' }, queuedAt: 0 });
    expect([250, 251].map((now) => lane.roomWithin(500, now))).toEqual([19, 0]);
  });
});

test('direct tasks go first, then rows of the backlog, then other new tasks', () => {
  const queue = new TaskQueue({ bytes: 0 });
  const task = (name, ordered, row) => ({ name, event: { body: '' }, state: { ordered }, row });
  for (const one of [task('direct', true), task('new', false), task('row', true, { place: 1 })]) queue.push(one);
  expect([queue.next, queue.shift(), queue.shift(), queue.shift()].map(({ name }) => name)).toEqual([
    'direct',
    'direct',
    'row',
    'new',
  ]);
});

test('a batch does not wait for a direct task while a row of the backlog is overdue', () => {
  const { batch } = endpointOptions.parse({ batch: { max_wait_ms: 500 } });
  const queue = new TaskQueue({ bytes: 0 });
  const task = { event: { body: '', accepted_at: 0 }, state: { ordered: true }, queuedAt: 1000 };
  queue.push(task);
  expect(new Batching().readyAt(batch, queue, 1000)).toBe(1500);
  queue.push({ ...task, row: { place: 1 } });
  expect(new Batching().readyAt(batch, queue, 1000)).toBe(500);
});
