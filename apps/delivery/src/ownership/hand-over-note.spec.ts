import { lowered, readNote, writeNote } from './hand-over-note.js';

const open = { holder: '0000000a', endpointId: 'ep_1', count: 3, until: 5000, leased: false, handOver: 2 };

test('a note understates no deadline on another clock', () => {
  const note = writeNote([open, { ...open, endpointId: 'ep_2', until: 1, leased: true }], 0);
  expect(readNote(note, 1e6)).toEqual([
    { ...open, until: 1e6 + 5000 },
    { ...open, endpointId: 'ep_2', until: 1e6 + 1000, leased: true },
  ]);
});

test("an earlier release's note is read, without its summary of unnamed endpoints", () => {
  expect(readNote('0000000a,*,9,5,0 0000000a,ep_1,3,5,0 0000000b,*,2,5,1', 0)).toEqual([{ ...open, handOver: 0 }]);
});

test.each([
  ['its hand-over', { count: 1 }, 1],
  ['a later hand-over', { count: 0, handOver: 3 }, 0],
  ['an earlier hand-over', { count: 0, handOver: 1 }, 3],
  ['before some requests had ended', { count: 4 }, 3],
  ['another process', { count: 0, holder: '0000000b' }, 3],
  ['another endpoint', { count: 0, endpointId: 'ep_2' }, 3],
])('three open requests, after a count from %s', (_, told, count) => {
  expect(lowered([open], [{ ...open, ...told }])).toEqual([{ ...open, count }]);
});
