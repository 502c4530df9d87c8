import { Filters } from './filters.js';

const COSTLY = 'data.lines.all(a, data.lines.all(b, a.n >= 0 && b.n >= 0))';
const eventOf = (store_id, lines) => ({
  store_id,
  body: Buffer.from(
    JSON.stringify({ schema_version: 1, data: { lines: Array.from({ length: lines }, (_, n) => ({ n })) } }),
  ),
});
const endpointsWith = (filter, count) => Array.from({ length: count }, (_, id) => ({ id, filter }));

test('a filter past its budget is neither yes nor no', async () => {
  const endpoints = [COSTLY, 'size(data.lines) > 0', 'size(data.lines) == 0', null].map((filter) => ({ filter }));
  expect(await new Filters().apply(endpoints, eventOf('de', 6000))).toEqual([
    { endpoint: endpoints[0], unfiltered: true },
    { endpoint: endpoints[1] },
    { endpoint: endpoints[3] },
  ]);
});

test('a costly filter that is within its budget is left to delivery, unless the exact answer is asked for', async () => {
  const [endpoint] = endpointsWith(`!${COSTLY}`, 1);
  expect(await new Filters().apply([endpoint], eventOf('de', 150))).toEqual([{ endpoint, unfiltered: true }]);
  expect(await new Filters().apply([endpoint], eventOf('de', 150), true)).toEqual([]);
});

test("many costly filters use up their own store's share, and give way to other work", async () => {
  const realNow = performance.now;
  // A clock that hardly moves pays back no steps, however slow the machine is.
  let now = 0;
  performance.now = () => (now += 0.001);
  try {
    const filters = new Filters();
    const matches = await filters.apply(endpointsWith(`!${COSTLY}`, 1000), eventOf('de', 60));
    expect(matches.length).toBeGreaterThan(900);
    expect(matches.every(({ unfiltered }) => unfiltered)).toBe(true);
    expect(await filters.apply(endpointsWith('size(data.lines) == 0', 100), eventOf('fr', 100))).toEqual([]);
  } finally {
    performance.now = realNow;
  }
  let turns = 0;
  const timer = setInterval(() => turns++, 0);
  await new Filters().apply(endpointsWith(COSTLY, 10), eventOf('de', 6000), true);
  clearInterval(timer);
  expect(turns).toBeGreaterThan(0);
});
