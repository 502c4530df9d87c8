import { UNLIMITED } from '#contracts';
import { EndpointIndex } from './endpoint-index.js';

const store = { id: 'de', account_id: 'acme', partner_id: 'agency' };

function matches(fields, type) {
  const index = new EndpointIndex();
  index.put({ id: 'ep', ...UNLIMITED, event_types: ['*'], ...fields });
  return index.match(type, store).size === 1;
}

test.each([
  ['*', 'order.placed', true],
  ['order.*', 'order.line.added', true],
  ['order.*', 'orders.placed', false],
  ['order.*', 'order', false],
  ['*.created', 'product.created', true],
  ['order.placed', 'order.paid', false],
  ['*', 'cartwire.dlq.growing', false],
  ['*.disabled', 'cartwire.endpoint.disabled', false],
  ['cartwire.*', 'cartwire.dlq.growing', true],
])('%s against %s is %s', (pattern, type, expected) =>
  expect(matches({ event_types: [pattern] }, type)).toBe(expected),
);

test.each([
  [{ store_ids: ['fr', 'de'] }, true],
  [{ store_ids: ['acme'] }, false],
  [{ store_ids: [] }, false],
  [{ account_ids: ['acme'] }, true],
  [{ partner_id: 'agency', store_ids: ['de'] }, true],
  [{ partner_id: 'other' }, false],
])('the scope %j is %s', (scope, expected) => expect(matches(scope, 'order.placed')).toBe(expected));

test('a change replaces an endpoint, and a tombstone removes it', () => {
  const index = new EndpointIndex();
  const endpoint = { id: 'ep', ...UNLIMITED, event_types: ['order.*'] };
  const sizes = () => ['order.paid', 'product.created'].map((type) => index.match(type, store).size);
  index.put(endpoint);
  index.put({ ...endpoint, event_types: ['product.*'] });
  expect(sizes()).toEqual([0, 1]);
  index.put({ ...endpoint, deleted_at: new Date() });
  expect(sizes()).toEqual([0, 0]);
});
