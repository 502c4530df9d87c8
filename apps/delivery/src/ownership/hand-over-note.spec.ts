import { newId } from '#contracts';
import { EVERY_ENDPOINT, readNote, writeNote } from './hand-over-note.js';

test('a note for 5,000 endpoints fits into a commit, and understates none of them on another clock', () => {
  const all = Array.from({ length: 5000 }, (_, n) => ({
    holder: `0000000${n % 3}`,
    endpointId: newId('ep'),
    count: n < 70 ? 1000 : 1 + (n % 2),
    until: 1 + n * 7,
    leased: n !== 4000,
  }));
  const note = writeNote(all, 0);
  expect(note.length).toBeLessThan(3500);

  const read = readNote(note, 1e6);
  const understated = all.filter(({ holder, endpointId, count, until, leased }) => {
    const told = read.find((one) => one.holder === holder && [endpointId, EVERY_ENDPOINT].includes(one.endpointId));
    return told.count < count || told.until < 1e6 + until || (told.leased && !leased);
  });
  expect(understated).toEqual([]);
  expect(read.filter(({ endpointId }) => endpointId === EVERY_ENDPOINT).map(({ count }) => count)).toEqual([2, 2, 2]);
});
