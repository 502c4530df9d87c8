import { settledPart } from './filtering.js';

test('while the log catches up, a page ends before the first event that fanout may still match', () => {
  const events = [10, 20, 15].map((time, index) => ({ accepted_at: new Date(time), seq: 5 * (index + 1) }));
  const page = { events, reached: 15, isLast: false };
  const partAt = (time) => settledPart({ created_at: new Date(time) }, page);
  expect(partAt(21)).toBe(page);
  expect(partAt(20)).toEqual({ events: [events[0]], reached: 9, isLast: true });
  expect(partAt(0)).toEqual({ events: [], reached: 4, isLast: true });
});
