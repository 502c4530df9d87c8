import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { deferred, log } from '#runtime';
import { internal } from '../patches/modules.js';
import { Assignment } from './assignment.js';
import { OffsetTracker } from './offset-tracker.js';

const FetchedBatch = internal('consumer/batch');
const START = 10;
const nextTurn = () => new Promise(setImmediate);

/** Two partitions that are read from offset 10, in a group that only notes where it is told to read. */
function assigned(handler = () => undefined, subscription = {}) {
  const partitions = [0, 1].map((partition) => ({
    topic: 'inbox',
    name: 'test.inbox',
    partition,
    offsets: new OffsetTracker(START),
  }));
  const positions = [];
  const paused = new Set();
  const group = {
    seek({ partition, offset }) {
      positions[partition] = Number(offset);
    },
    pause: ([{ partitions }]) => paused.add(partitions[0]),
    resume: ([{ partitions }]) => paused.delete(partitions[0]),
  };
  const batches = [];
  const handle = (batch) => {
    batches.push(batch.records.map(({ partition, offset }) => `${partition}@${offset}`));
    return handler(batch);
  };
  const assignment = new Assignment(group, partitions, { group: 'test', ...subscription }, handle, {}, () => undefined);
  /** Passes records on as kafkajs does. `markers` are the offsets of transaction markers behind them. */
  const take = (partition: number, offsets: number[], markers: number[] = []) => {
    const messages = [...offsets, ...markers].map((offset) => ({
      offset: String(offset),
      value: Buffer.from('{}'),
      isControlRecord: markers.includes(offset),
    }));
    assignment.take(new FetchedBatch('test.inbox', '0', { partition, highWatermark: '100', messages }));
  };
  const fetched = (...given: Parameters<typeof take>) => {
    take(...given);
    return nextTurn();
  };
  const commitPoints = () => partitions.map(({ offsets }) => offsets.commitPoint);
  return { assignment, take, fetched, commitPoints, batches, positions, paused };
}

async function hasResolved(promise: Promise<unknown>): Promise<boolean> {
  return Promise.race([promise.then(() => true), nextTurn().then(() => false)]);
}

beforeAll(() => {
  log.level = 'silent';
});

test('the partitions of a fetch make one batch, which is committed only once the handler has returned', async () => {
  const handled = deferred();
  const { take, fetched, commitPoints, batches, positions } = assigned(() => handled.promise);
  expect(positions).toEqual([10, 10]);
  take(0, [10, 11]);
  await fetched(1, [14]);
  expect(batches).toEqual([['0@10', '0@11', '1@14']]);
  expect(commitPoints()).toEqual([10, 10]);
  handled.resolve();
  await nextTurn();
  expect(commitPoints()).toEqual([12, 15]);
});

test('records from before the position, or fetched twice, do not reach the handler', async () => {
  const { fetched, batches } = assigned();
  await fetched(0, [8, 9, 10]);
  await fetched(0, [10, 11]);
  expect(batches).toEqual([['0@10'], ['0@11']]);
});

test('the commit point passes transaction markers, but not before the records in front of them', async () => {
  const { take, commitPoints, batches } = assigned();
  take(0, [10], [11]);
  take(1, [], [10]);
  expect(commitPoints()).toEqual([10, 11]);
  await nextTurn();
  expect(commitPoints()).toEqual([12, 11]);
  expect(batches).toEqual([['0@10']]);
});

test('a batch whose handler throws stays uncommitted, and is handled again', async () => {
  const secondTry = deferred();
  const { fetched, commitPoints, batches } = assigned(() => {
    if (batches.length === 1) throw new Error('Postgres is away');
    secondTry.resolve();
  });
  await fetched(0, [10]);
  expect(commitPoints()).toEqual([10, 10]);
  await secondTry.promise;
  await nextTurn();
  expect(batches).toEqual([['0@10'], ['0@10']]);
  expect(commitPoints()).toEqual([11, 10]);
});

test('the commit point waits at the first deferred record, and so does a hand-over', async () => {
  const releases = [];
  const { assignment, fetched, commitPoints } = assigned((batch) => {
    releases.push(...batch.records.map((record) => batch.deferCommit(record)));
  });
  await fetched(0, [10, 11, 12]);
  releases[2]();
  expect(commitPoints()).toEqual([10, 10]);
  releases[0]();
  expect(commitPoints()).toEqual([11, 10]);
  expect(await hasResolved(assignment.released())).toBe(false);
  releases[1]();
  expect(commitPoints()).toEqual([13, 10]);
  expect(await hasResolved(assignment.released())).toBe(true);
});

test('a batch whose write fails is never committed, whatever follows it, and no hand-over waits for it', async () => {
  const writes = [deferred(), deferred(), deferred()];
  const { assignment, fetched, commitPoints, batches } = assigned((batch) =>
    batch.commitAfter(writes[batches.length - 1].promise),
  );
  for (const offset of [10, 11, 12]) await fetched(0, [offset]);
  expect(commitPoints()).toEqual([10, 10]);
  writes[0].resolve();
  writes[1].reject(new Error('not written'));
  writes[2].resolve();
  await nextTurn();
  expect(commitPoints()).toEqual([11, 10]);
  expect(await hasResolved(assignment.released())).toBe(true);
});

test('a pin keeps later batches uncommitted until it is lifted, and no hand-over waits for it', async () => {
  const { assignment, fetched, commitPoints, positions } = assigned((batch) => batch.pin());
  await fetched(0, [10]);
  await fetched(0, [11, 12]);
  expect(commitPoints()).toEqual([10, 10]);
  expect(await hasResolved(assignment.released())).toBe(true);
  assignment.unpin(false);
  expect(commitPoints()).toEqual([13, 10]);
  expect(positions).toEqual([10, 10]);
});

test('a rewind reads a pinned partition again from its pin, and leaves the others alone', async () => {
  const { assignment, take, fetched, commitPoints, batches, positions } = assigned((batch) => {
    if (batches.length === 2) batch.pin();
  });
  await fetched(0, [10]);
  await fetched(0, [11, 12], [13]);
  take(0, [14]);
  take(1, [10]);
  assignment.betweenBatches(() => assignment.unpin(true));
  await nextTurn();
  expect(positions).toEqual([11, 10]);
  expect(commitPoints()).toEqual([11, 11]);
  await fetched(0, [11, 12, 14]);
  expect(batches.slice(2)).toEqual([['1@10'], ['0@11', '0@12', '0@14']]);
  expect(commitPoints()).toEqual([15, 11]);
});

test('a record that is not yet due is left in its partition, with all behind it', async () => {
  const notBefore = ({ offset }) => (offset === 11 ? Date.now() + 60_000 : 0);
  const { assignment, fetched, commitPoints, batches, positions, paused } = assigned(undefined, { notBefore });
  await fetched(0, [10, 11, 12], [13]);
  expect(batches).toEqual([['0@10']]);
  expect([commitPoints(), positions, [...paused]]).toEqual([[11, 10], [11, 10], [0]]);
  await assignment.end();
  await nextTurn();
  expect(paused.size).toBe(0);
});

test('a paced consumer commits only the records that were admitted', async () => {
  const turns = [Promise.resolve(2), deferred().promise];
  const { fetched, commitPoints, batches } = assigned(undefined, { admit: () => turns.shift() });
  await fetched(0, [10, 11, 12]);
  expect(batches).toEqual([['0@10', '0@11']]);
  expect(commitPoints()).toEqual([12, 10]);
});

test('the end waits for the handler, and leaves what is queued to the next owner', async () => {
  const handled = deferred();
  const { assignment, fetched, commitPoints, batches } = assigned(() => handled.promise);
  await fetched(0, [10]);
  await fetched(0, [11], [12]);
  const ended = assignment.end();
  expect(await hasResolved(ended)).toBe(false);
  handled.resolve();
  await ended;
  await fetched(1, [10]);
  expect(batches).toEqual([['0@10']]);
  expect(commitPoints()).toEqual([11, 10]);
});

test('a commit that waits keeps none of its records in memory', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc') as () => void;
  const durable = deferred();
  let values = [];
  const { fetched, commitPoints } = assigned((batch) => {
    values = batch.records.map(({ value }) => new WeakRef(value));
    batch.commitAfter(durable.promise);
  });
  await fetched(0, [10, 11]);
  await nextTurn();
  collectGarbage();
  expect(values.map((value) => value.deref())).toEqual([undefined, undefined]);
  expect(commitPoints()).toEqual([10, 10]);
  durable.resolve();
  await nextTurn();
  expect(commitPoints()).toEqual([12, 10]);
});
