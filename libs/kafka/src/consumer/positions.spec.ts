import { log } from '#runtime';
import { readMetadata } from './commit-metadata.js';
import { OffsetMirror } from './offset-mirror.js';
import { OffsetTracker } from './offset-tracker.js';
import { commitPositions, firstUnread } from './positions.js';

const VERSION = { topicId: 'a'.repeat(32), epoch: 3 };
const NEW_LEADER = { ...VERSION, epoch: 4 };

const ownedAt = (offset: number) => ({
  topic: 'inbox',
  name: 'test.inbox',
  partition: 0,
  offsets: new OffsetTracker(offset),
  version: VERSION,
  shortened: false,
  provisional: [],
  note: '',
  committedNote: { note: '', text: '' },
});

/** What Kafka is sent for a partition's commit point. */
async function commitsOf(owned) {
  const sent = [];
  const group = { commitOffsets: async ({ topics }) => sent.push(...topics[0].partitions) };
  await commitPositions(group, new Map([[owned, owned.offsets.commitPoint]]));
  return sent.map(({ offset, metadata }) => ({ offset: Number(offset), ...readMetadata(metadata) }));
}

beforeAll(() => {
  log.level = 'silent';
});

test.each([
  ['is intact', VERSION, { version: VERSION, end: 50 }, 50],
  ['has a new leader with all records', VERSION, { version: NEW_LEADER, end: 70 }, 50],
  ['has a new leader that lacks some', VERSION, { version: NEW_LEADER, end: 40 }, 40],
  ['no longer knows the epoch', VERSION, { version: NEW_LEADER, end: -1 }, 0],
  ['is shorter under the same leader', VERSION, { version: VERSION, end: 40 }, 0],
  ['was made anew', VERSION, { version: { topicId: 'b'.repeat(32), epoch: 0 }, end: 70 }, 0],
  ['is shorter than a commit without a version', undefined, { version: NEW_LEADER, end: 40 }, 0],
])('a reader at offset 50 finds where to go on in a log that %s', (_, known, state, expected) => {
  expect(firstUnread(50, known, state)).toBe(expected);
});

test('a commit tells the next owner what is still provisional, and is sent again only if it has changed', async () => {
  const owned = ownedAt(10);
  const runs = [20, 30].map((end, settingsVersion) => ({ settingsVersion, end }));
  owned.provisional.push(...runs);
  owned.offsets.fetched = owned.offsets.handled = 30;
  owned.offsets.deferCommit(20);
  const commit = { offset: 20, version: VERSION, handled: 30, provisional: [runs[1]], note: '' };
  expect(await commitsOf(owned)).toEqual([commit]);
  expect(await commitsOf(owned)).toEqual([]);
  owned.note = 'a|b:1@2';
  expect(await commitsOf(owned)).toEqual([{ ...commit, note: 'a|b:1@2' }]);
});

describe('with offsets in the database too, and a commit at 50', () => {
  async function rewound(load, firstOffset = 0) {
    const owned = ownedAt(50);
    await new OffsetMirror({ load }, [owned]).rewind(async () => firstOffset);
    return owned;
  }
  const stored = (offset: number) => async () => [{ topic: 'inbox', partition: 0, offset }];

  test.each([
    ['ahead', stored(60), 0, 50],
    ['restored', stored(20), 0, 20],
    ['restored from before what Kafka still has', stored(20), 35, 35],
    ['without offsets', async () => [], 0, 50],
    ['away', () => Promise.reject(new Error('no connection')), 0, 50],
  ])('reading starts at the right offset for a database that is %s', async (_, load, firstOffset, expected) => {
    expect((await rewound(load, firstOffset)).offsets.readPoint).toBe(expected);
  });

  test('reading again does not move the commit back', async () => {
    const owned = await rewound(stored(20));
    expect(await commitsOf(owned)).toEqual([]);
    owned.offsets.fetched = owned.offsets.handled = 51;
    expect(await commitsOf(owned)).toMatchObject([{ offset: 51 }]);
  });
});
