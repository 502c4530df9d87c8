import { setImmediate as nextTurn } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { Capacity } from './capacity.js';

const MB = 1 << 20;

beforeEach(() => jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] }));
afterEach(() => jest.useRealTimers());

/** As the lanes do, it ends a turn ten times a second. */
async function pass(capacity, seconds) {
  for (let tick = 0; tick < 10 * seconds; tick++) {
    jest.advanceTimersByTime(100);
    capacity.endTurn();
    for (let turns = 0; turns < 10; turns++) await nextTurn();
  }
}

/** A lane with endless work, whose requests never end. */
function hangingLane(capacity, firstClass, bytes) {
  const lane = {
    inFlight: 0,
    pump() {
      for (;;) {
        const latencyClass = lane.inFlight === 0 || firstClass === 'prompt' ? firstClass : 'slow';
        if (!capacity.admits(lane, latencyClass, lane.inFlight, true)) return;
        lane.inFlight++;
        capacity.started(bytes, latencyClass);
      }
    },
  };
  lane.pump();
  return lane;
}

test.each([
  ['slow', 0.4],
  ['untried', 0.6],
])(
  '%s endpoints that hang share %d of the bytes evenly, and leave the rest to prompt ones',
  async (latencyClass, share) => {
    const capacity = new Capacity();
    const lanes = Array.from({ length: latencyClass === 'slow' ? 150 : 5000 }, () =>
      hangingLane(capacity, latencyClass, 100_000),
    );
    const started = () => lanes.reduce((sum, { inFlight }) => sum + inFlight, 0);
    expect(started()).toBeLessThanOrEqual(8);
    await pass(capacity, 22);

    expect(started()).toBe(Math.ceil((share * 64 * MB) / 100_000));
    expect(Math.max(...lanes.slice(1).map(({ inFlight }) => inFlight))).toBeLessThanOrEqual(2);
    expect(hangingLane(capacity, 'prompt', MB).inFlight).toBeGreaterThan(10);
    expect(hangingLane(capacity, 'prompt', MB).inFlight).toBe(1);
  },
);

test('endpoints that hang start 200 requests a second, and a new one need not wait for them', async () => {
  const capacity = new Capacity();
  const lanes = Array.from({ length: 5000 }, () => hangingLane(capacity, 'untried', 0));
  await pass(capacity, 2);
  expect(lanes.filter(({ inFlight }) => inFlight > 0).length).toBeCloseTo(2 * 200, -2);
  const newcomer = hangingLane(capacity, 'untried', 0);
  await pass(capacity, 0.1);
  expect(newcomer.inFlight).toBe(1);
});

test('new endpoints that answer wait for no clock', async () => {
  const capacity = new Capacity();
  let answered = 0;
  for (let count = 0; count < 1000; count++) {
    const lane = {
      pump() {
        if (!capacity.admits(lane, 'untried', 0, true)) return;
        capacity.started(0, 'untried');
        setImmediate(() => (answered++, capacity.ended(0, 'untried', true)));
      },
    };
    lane.pump();
  }
  for (let turns = 0; turns < 500; turns++) await nextTurn();
  expect(answered).toBe(1000);
});
