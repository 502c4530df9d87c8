import { jest } from '@jest/globals';
import { NameCache } from './name-cache.js';

afterEach(() => jest.restoreAllMocks());

test('a name has one look-up at a time, and keeps its last answer while the next one hangs', async () => {
  const pending: ((addresses: string[]) => void)[] = [];
  const names = new NameCache(() => new Promise((answer) => pending.push(answer)));
  const first = [names.addressesOf('erp.test'), names.addressesOf('erp.test')];
  pending[0]!(['127.0.0.1']);
  expect(await Promise.all(first)).toEqual([['127.0.0.1'], ['127.0.0.1']]);
  expect(pending).toHaveLength(1);

  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  expect(await names.addressesOf('erp.test')).toEqual(['127.0.0.1']);
  const later = names.addressesOf('erp.test');
  pending[1]!(['127.0.0.2']);
  expect(await later).toEqual(['127.0.0.2']);
});
