import type { MatchedEvent } from '#contracts';
import { hashOf, readPage } from '#database';
import { WrittenBatches } from './written-batches.service.js';

const event = { id: 'evt_1', type: 'order.placed', store_id: 's', entity: 's/order/1', accepted_at: 1 };
const two = [1, 2].map(() => ({ event: { ...event, body: Buffer.from('{}') }, endpoint_ids: [] }) as MatchedEvent);

test('only batches that go on from the index without a gap are taken, and each once', async () => {
  const written = new WrittenBatches();
  const taken = async (indexed: number) =>
    (await written.takeAfter(indexed)).map(({ first_seq, last_seq }) => [first_seq, last_seq]);
  // Another process has logged the events 7 to 9.
  for (const firstSeq of [1, 3, 5, 10, 12, 14]) await written.add(two, firstSeq);
  expect(await taken(2)).toEqual([
    [3, 4],
    [5, 6],
  ]);
  expect(await taken(6)).toEqual([]);
  expect(await taken(12)).toEqual([]);
  expect(await taken(13)).toEqual([[14, 15]]);
  expect(await taken(13)).toEqual([]);
});

test("a batch that is still being hashed is waited for, and has its last event's terms", async () => {
  const order = (n) => Buffer.from(`{"id":"evt_1","data":{"sku":"SKU-${n}","note":"${'x'.repeat(30_000)}"}}`);
  const large = Array.from({ length: 40 }, (_, n) => ({ event: { ...event, body: order(n) }, endpoint_ids: [] }));
  const written = new WrittenBatches();
  await written.add(large, 1);
  void written.add(two, 41);
  const batches = await written.takeAfter(0);
  expect(batches.map(({ first_seq, last_seq }) => [first_seq, last_seq])).toEqual([
    [1, 40],
    [41, 42],
  ]);
  const found = [];
  const wanted = new Set([hashOf('reference', 'sku-39')]);
  for (const page of batches[0].postings.toPages(1)) readPage(page, 1, (_, seq) => found.push(seq), wanted);
  expect(found).toEqual([40]);
});
