import fc from 'fast-check';
import { tell } from './tell.js';

const SINCE = Date.parse('2027-03-01T00:00:00Z');
const at = (seconds: number) => SINCE + seconds * 1000;
const DAY = 86_400;
const ids = (names = '') => [...names].map((id) => ({ id }));

let messages = 0;

/** An order's observation at a second of the shop's clock. Its payments, shipments and refunds are letters. */
function order(
  second,
  { born = 0, paid = '', shipped = '', refunded = '', cancelled = false, note = '' } = {},
  more = {},
) {
  const steps = { paid: ids(paid), shipped: ids(shipped), refunded: ids(refunded) };
  const fingerprint = JSON.stringify([steps, cancelled, note]);
  const state = { time: at(second), createdAt: at(born), fingerprint, steps, cancelled };
  const context = { key: `m${++messages}`, evidence: [], readAt: at(second + 1) };
  return { ...context, form: 'whole', kind: 'order', id: '7', storeId: 's', state, data: '', ...more };
}

const product = (second, stock, listing = 'active', more = {}) => ({
  ...order(second),
  kind: 'product',
  state: { time: at(second), createdAt: at(0), fingerprint: `${stock}${listing}`, stock, listing },
  ...more,
});
const stateless = (form, second, ...evidence) => ({ ...order(second), form, state: undefined, evidence });
const says = (...evidence) => ({ evidence });
const loaded = (second) => ({ loaded: true, readAt: at(second) });

function story(...observations) {
  let told;
  const tellings = observations.map((seen) => {
    const telling = tell(told && JSON.parse(JSON.stringify(told)), seen, SINCE);
    told = telling.told;
    return telling;
  });
  const events = tellings.flatMap((telling) => telling.events);
  return { events, tellings, told, verbs: events.map(({ type }) => type.replace(/^order\./, '')).join(' ') };
}

const OLD = { born: -9 * DAY };

/** A product of long ago, as a sync lists it. */
function noted(stock, second) {
  const seen = product(-DAY, stock, 'active', { ...loaded(second), sync: { old: true } });
  return { ...seen, state: { ...seen.state, createdAt: at(-DAY) } };
}

test.each([
  [
    'a first sight tells each step',
    [order(90, { paid: 'p', shipped: 'ab', refunded: 'r', cancelled: true })],
    'placed paid shipped shipped refunded cancelled',
  ],
  [
    'the update may come before the creation',
    [order(1, { paid: 'p' }), order(1, { paid: 'p' }, says('created'))],
    'placed paid',
  ],
  ["so it may on a shop's clock that is behind", [order(-599, { born: -600, paid: 'p' })], 'placed paid'],
  [
    'an order of long ago is not new for having stayed as it was placed',
    [order(-9 * DAY + 5, { ...OLD, paid: 'p' }, { readAt: at(1) })],
    'updated',
  ],
  [
    'a new order that is trashed before it is seen starts when it is restored',
    [{ ...stateless('deleted', 5), createdAt: at(0) }, order(9, {}, says('restored'))],
    'placed',
  ],
  ['an older one is deleted', [{ ...stateless('deleted', 5), createdAt: at(-DAY) }], 'deleted'],
  ['a late payment is told', [order(0), order(2 * 3600, { paid: 'p' })], 'placed updated paid'],
  [
    'a save without news tells nothing',
    [order(0, { paid: 'p' }), order(9, { paid: 'p' }, says('paid'))],
    'placed paid',
  ],
  ['an older state tells nothing', [order(5, { paid: 'p' }), order(0, {}, says('created'))], 'placed paid'],
  ['of one second, the state with fewer steps is older', [order(0, { paid: 'p' }), order(0)], 'placed paid'],
  [
    'a second refund is told',
    [order(0, { refunded: 'r' }), order(5, { refunded: 'rs' })],
    'placed refunded updated refunded',
  ],
  [
    'each cancellation is told',
    [order(0), order(1, { cancelled: true }), order(2), order(3, { cancelled: true })],
    'placed updated cancelled updated updated cancelled',
  ],
  [
    'a topic that the state contradicts tells no step',
    [order(0), order(1, { note: 'x' }, says('paid', 'cancelled'))],
    'placed updated',
  ],
  ["an older order's past is not told", [order(1, { ...OLD, paid: 'p', refunded: 'r', cancelled: true })], 'updated'],
  [
    'but what its topic names is',
    [order(1, { ...OLD, paid: 'p', refunded: 'qr' }, says('refunded'))],
    'updated refunded',
  ],
  [
    'also when that topic comes second',
    [order(1, { ...OLD, paid: 'p' }), order(1, { ...OLD, paid: 'p' }, says('paid'))],
    'updated paid',
  ],
  [
    'and so is what follows',
    [order(1, { ...OLD, paid: 'p' }), order(2, { ...OLD, paid: 'p', shipped: 'a' })],
    'updated updated shipped',
  ],
  [
    'a creation that comes late brings the steps with the next look',
    [order(9, { ...OLD, paid: 'p' }), order(1, OLD, says('created')), order(9, { ...OLD, paid: 'p' }, loaded(20))],
    'updated placed updated paid',
  ],
  ['a draft and its deletion are not told', [stateless('draft', 0), stateless('deleted', 1)], ''],
  ['nor is what comes late of it', [stateless('draft', 0), stateless('deleted', 9), order(5)], ''],
  [
    'until it is restored',
    [stateless('draft', 0), stateless('deleted', 9), order(20, OLD, says('restored'))],
    'placed',
  ],
  ['an old draft is new when it is placed', [stateless('draft', 0), order(1, OLD)], 'placed'],
  [
    'a late message does not undo a deletion',
    [order(0), stateless('deleted', 9), order(5, { note: 'x' }), stateless('deleted', 9)],
    'placed deleted',
  ],
  [
    'a restoration does',
    [order(0), stateless('deleted', 1), order(2, {}, says('restored')), stateless('deleted', 3)],
    'placed deleted updated deleted',
  ],
  ['and so does a later load', [order(0), stateless('deleted', 1), order(0, {}, loaded(5))], 'placed deleted updated'],
  [
    'an id that is used again starts a new story',
    [order(0, { paid: 'p' }), stateless('deleted', 1), order(50, { born: 50, paid: 'p' })],
    'placed paid deleted placed paid',
  ],
  [
    'a time far in the future does not silence an order',
    [order(900 * DAY, {}, { readAt: at(0) }), order(5, { paid: 'p' })],
    'placed updated paid',
  ],
  [
    'bare ids go by their topics',
    ['created', 'created', 'paid', 'paid', 'refunded', 'refunded'].map((word) => stateless('bare', 0, word)),
    'placed paid refunded refunded',
  ],
  [
    'and what they told is not told again by a state',
    [stateless('bare', 0, 'created'), stateless('bare', 1, 'refunded'), order(2, { refunded: 'rs' })],
    'placed refunded updated refunded',
  ],
  [
    'nor does it stand for a later step of an older order',
    [stateless('bare', 1, 'refunded'), order(2, { ...OLD, refunded: 'r' }), order(3, { ...OLD, refunded: 'rs' })],
    'refunded updated updated refunded',
  ],
  ['a product is only created', [product(0, '5', 'active', says('listing'))], 'product.created'],
  [
    'stock and listing are told when they change',
    [product(0, '5'), product(1, '5', 'active', says('stock')), product(2, '4'), product(3, '4', 'inactive')],
    'product.created product.updated inventory.updated product.updated listing.status_changed',
  ],
  [
    'the end of counting is a change of stock, once',
    [product(0, '5'), product(1, undefined), product(2, undefined, 'active', says('stock'))],
    'product.created product.updated inventory.updated',
  ],
  [
    'a creation that is told late does not swallow a change of stock',
    [noted('5', 1), noted('4', 2), product(3, '3', 'active', says('created'))],
    'product.updated inventory.updated product.created inventory.updated',
  ],
  [
    'a product that takes the id of a deleted one takes its stock and its listing too',
    [
      product(0, '5'),
      { ...stateless('deleted', 2), kind: 'product' },
      product(9, '1', 'inactive', { state: { ...product(9, '1', 'inactive').state, createdAt: at(9) } }),
    ],
    'product.created product.deleted product.created inventory.updated listing.status_changed',
  ],
  ['an older product is only noted by a sync, each time', [noted('5', 1), noted('5', 2)], ''],
  ['its next change of stock is told', [noted('5', 1), noted('4', 2)], 'product.updated inventory.updated'],
  [
    'and so is one that the sync saw before its message came',
    [noted('4', 1), { ...noted('4', 2), sync: undefined, ...says('stock') }],
    'product.updated inventory.updated',
  ],
  [
    'a sync’s deletion does not undo a later restoration',
    [order(0, {}, loaded(9)), { ...stateless('deleted', 5), sync: {} }],
    'placed',
  ],
  [
    'loads see stock return where the time stands still',
    [product(0, '5', 'active', loaded(1)), product(0, '4', 'active', loaded(2)), product(0, '5', 'active', loaded(3))],
    'product.created product.updated inventory.updated product.updated inventory.updated',
  ],
])('%s', (_, observations, verbs) => expect(story(...observations).verbs).toBe(verbs));

test('a step that the shop dates after the source is told of an older order', () => {
  const seen = order(9, OLD);
  seen.state.steps.refunded = [
    { id: 'old', at: at(-DAY) },
    { id: 'new', at: at(9) },
  ];
  expect(story(seen).verbs).toBe('updated refunded');
});

test('a time far in the future dates no event', () => {
  const { events } = story(order(900 * DAY, {}, { readAt: at(0) }), order(5, { paid: 'p' }));
  expect(events.map(({ createdAt }) => createdAt)).toEqual([at(0), at(5), at(5) + 1]);
});

test('a cancellation with another id is told, though no reopening was seen', () => {
  const cancellations = ['a', 'a', 'b'].map((cancellationId, second) => {
    const seen = order(second, { cancelled: true });
    return { ...seen, state: { ...seen.state, cancellationId } };
  });
  expect(story(...cancellations).verbs).toBe('placed cancelled cancelled');
});

test('where refunds are not listed, each rise of the refunded amount is one, with or without a topic', () => {
  const looks = [[0], [5], [5, 'refunded'], [8, 'refunded']].map(([refunded, ...evidence], second) => {
    const seen = order(second, { note: String(refunded) }, { evidence });
    return { ...seen, state: { ...seen.state, steps: {}, refunded } };
  });
  expect(story(...looks).verbs).toBe('placed updated refunded updated refunded');
});

test('a page that was read before a load does not undo it, and has the entity loaded again', () => {
  const { tellings } = story(
    product(0, '4', 'active', loaded(9)),
    product(0, '5', 'active', { ...loaded(8), sync: {} }),
  );
  expect(tellings[1]).toMatchObject({ events: [], reload: true });
});

test('a load that does not yet show what its message said is made again', () => {
  expect(story(order(0, {}, { ...loaded(1), ...says('paid') })).tellings[0].reload).toBe(true);
});

test("a topic of the shop's own flows even where the entity has no news", () => {
  expect(story(order(0), order(0, {}, { ownType: 'order.exported' })).verbs).toBe('placed exported');
});

test('in any order and with any repeats, a story starts with its creation, has each step once, and ends as the shop does', () => {
  const changes = fc.array(
    fc.record({ step: fc.constantFrom('paid', 'shipped', 'refunded', 'note'), wait: fc.nat(1) }),
    { maxLength: 8 },
  );
  fc.assert(
    fc.property(changes, fc.array(fc.nat(), { maxLength: 25 }), (day, picks) => {
      const shop = { paid: '', shipped: '', refunded: '', note: '' };
      let second = 0;
      const sent = [order(0, shop, says('created'))];
      day.forEach(({ step, wait }, place) => {
        shop[step] += place;
        second += wait;
        sent.push(order(second, shop, step === 'note' ? {} : says(step)));
      });
      const arrived = picks.map((pick) => sent[pick % sent.length]);
      const closing = order(second, shop, loaded(60));
      const { events, told } = story(...arrived, closing);

      const count = (type) => events.filter((event) => event.type === `order.${type}`).length;
      expect(events[0].type).toBe('order.placed');
      expect(['placed', 'paid', 'shipped', 'refunded'].map(count)).toEqual([
        1,
        shop.paid.length,
        shop.shipped.length,
        shop.refunded.length,
      ]);
      expect(told.fingerprint).toBe(closing.state.fingerprint);
      expect(events.every(({ createdAt }, place) => createdAt > (events[place - 1]?.createdAt ?? 0))).toBe(true);
      expect(new Set(events.map(({ key }) => key)).size).toBe(events.length);
      expect(story(...arrived, closing).events).toEqual(events);
    }),
    { seed: 1, numRuns: 500 },
  );
});
