import { NewerFormatError, readPack, writePack } from './pack.js';

const ref = {
  id: 'evt_1',
  type: 'order.placed',
  store_id: 'de',
  entity: 'de/order/1',
  accepted_at: 5,
  partition: 2,
  offset: 9,
  traceparent: 't',
};
const event = { ...ref, body: Buffer.from('{"é":19.90}') };
const deliveries = ['ep_a', 'ep_b'].map((endpoint_id) => ({ event, endpoint_id, sequence: 1, failures: 1, due_at: 7 }));

test('a record of format version 1 stays readable', () => {
  const index =
    '{"kind":"deliveries","events":[{"id":"evt_1","type":"order.placed","store_id":"de","entity":"de/order/1","accepted_at":5,' +
    '"partition":2,"offset":9,"traceparent":"t","body":12}],"items":[{"event":0,"endpoint_id":"ep_a","sequence":1,"failures":1,"due_at":7},' +
    '{"event":0,"endpoint_id":"ep_b","sequence":1,"failures":1,"due_at":7}]}';
  const record = Buffer.concat([
    Buffer.from([1, 0, 0, index.length >> 8, index.length & 255]),
    Buffer.from(index),
    event.body,
  ]);
  expect(readPack(record)).toEqual({ kind: 'deliveries', items: deliveries });
});

test('a body that several deliveries share is written once', () => {
  const record = writePack('deliveries', deliveries);
  expect(record.indexOf(event.body)).toBe(record.lastIndexOf(event.body));
  expect(readPack(record).items).toEqual(deliveries);
});

test('steps leave out the body, and all else that the log does not need', () => {
  const record = writePack('steps', [{ event, endpoint_id: 'ep_a', sequence: 1, status: 'held', at: 6 }]);
  expect(record.includes(event.body)).toBe(false);
  const needed = { id: 'evt_1', type: 'order.placed', store_id: 'de', accepted_at: 5, traceparent: 't', body: 0 };
  expect(readPack(record).items).toEqual([{ event: needed, endpoint_id: 'ep_a', sequence: 1, status: 'held', at: 6 }]);
});

test('a newer format is told from a stray record', () => {
  const newer = writePack('deliveries', deliveries).fill(2, 0, 1);
  expect(() => readPack(newer)).toThrow(NewerFormatError);
  const strays = ['', '089601', '0896011207', '0200000000', '020000000131', '02000000027b7d', '7b2261223a317d'];
  for (const hex of strays) {
    expect(() => readPack(Buffer.from(hex, 'hex'))).toThrow();
    expect(() => readPack(Buffer.from(hex, 'hex'))).not.toThrow(NewerFormatError);
  }
});
