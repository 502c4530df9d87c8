import { eventIdFor } from '#contracts';
import { RECENT_IDS, RecentOccurrences } from './recent-occurrences.js';

const idOf = (number) => eventIdFor('de', 'order.placed', String(number));
const occurrence = (id, change) => ({ id, partition: 0, offset: 10, accepted_at: 1, fingerprint: 1, ...change });
const inOrders = (id, change) => ({ ...occurrence(id, change), topic: 'events.order' });

test('an occurrence comes back with its exact numbers, and the newest of an id counts', () => {
  const recent = new RecentOccurrences();
  const large = {
    partition: 2 ** 31 - 1,
    offset: 2 ** 53 - 1,
    accepted_at: 1_798_761_600_001,
    fingerprint: -(2 ** 31),
  };
  recent.add(inOrders(idOf(1)));
  recent.add(inOrders(idOf(1), large));
  expect(recent.get(idOf(1))).toEqual(occurrence(idOf(1), large));
});

test('ids that differ in any one digit are told apart', () => {
  const recent = new RecentOccurrences();
  const zeros = '0'.repeat(24);
  const ids = [...zeros].flatMap((_, at) =>
    [...'123456789abcdef'].map((digit) => `evt_${zeros.slice(0, at)}${digit}${zeros.slice(at + 1)}`),
  );
  ids.forEach((id, offset) => recent.add(inOrders(id, { offset })));
  expect(ids.map((id) => recent.get(id).offset)).toEqual([...ids.keys()]);
  expect(recent.get(`evt_${zeros}`)).toBeUndefined();
});

test('exactly the newest ids are kept, however often the ring has come round', () => {
  const recent = new RecentOccurrences();
  const ids = Array.from({ length: 2.5 * RECENT_IDS }, (_, number) => idOf(number));
  ids.forEach((id, offset) => recent.add(inOrders(id, { offset })));
  const oldest = ids.length - RECENT_IDS;
  expect(ids.filter((id, offset) => recent.get(id)?.offset !== (offset < oldest ? undefined : offset))).toEqual([]);
});

test('what was seen on a partition that is shortened or given up is forgotten, until it is seen again', () => {
  const recent = new RecentOccurrences();
  const places = [
    { topic: 'events.order', partition: 0 },
    { topic: 'events.order', partition: 1 },
    { topic: 'events.other', partition: 0 },
  ];
  const known = () => places.map((_, number) => recent.get(idOf(number)) !== undefined);
  places.forEach((place, number) => recent.add({ ...occurrence(idOf(number)), ...place }));
  recent.keepOnly([places[0]]);
  expect(known()).toEqual([true, false, false]);
  recent.keepOnly(places);
  recent.add({ ...occurrence(idOf(2)), ...places[2] });
  expect(known()).toEqual([true, false, true]);
});
