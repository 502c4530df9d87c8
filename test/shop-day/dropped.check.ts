import type { Platform } from '#contracts';
import { eventually, install, type Installation, type Receiver } from '../rig/index.js';
import { openGate } from './gate.js';
import * as heard from './receivers.js';
import type { TestShop } from './test-shop.js';

/** Syncs in between make the receiver learn of entities that the day later changes or deletes. */
const STEPS_PER_SYNC = 3;
const { env } = process;
const shop: TestShop = await (await import(`./${env.CHECK_SHOP_PLATFORM as Platform}/index.js`)).testShop();

const gate = await openGate(Number(env.CHECK_SHOP_PORT ?? 0));
let cartwire: Installation;
let receiver: Receiver;
let source: { id: string };
let hasBegunToConnect = false;
let startedAt: string;

beforeAll(async () => {
  await shop.prepare();
  cartwire = await install({ env: gate.env });
  gate.ingestUrl = cartwire.ingestUrl;
  await cartwire.serve();
  receiver = await heard.subscribe(cartwire, { ordering: 'entity' });
  startedAt = new Date().toISOString().replace(/\.\d+/, '');
  hasBegunToConnect = true;
  source = await shop.connect(cartwire);
  await shop.flush();
  gate.passing = false;
});

afterAll(async () => {
  try {
    if (hasBegunToConnect) await shop.disconnect();
  } finally {
    await Promise.all([cartwire?.stop(), gate.close(), receiver?.close()]);
  }
});

test('the day is played with every webhook dropped', async () => {
  let since = startedAt;
  for (const [place, step] of shop.day.entries()) {
    await step.play();
    await shop.flush();
    if ((place + 1) % STEPS_PER_SYNC !== 0 && place + 1 < shop.day.length) continue;
    // Like a scheduled sync, each covers only the time since the last.
    const now = new Date().toISOString().replace(/\.\d+/, '');
    await heard.sync(cartwire, source.id, since);
    since = now;
  }
  expect(gate.take().length).toBeGreaterThan(0);
}, 1_800_000);

test("a receiver that only applies events holds the shop's products, stock, customers and orders", async () => {
  const figures = await shop.figures();
  await eventually(() => heard.expectHeld(heard.eventsAt(receiver), figures), { timeoutMs: 15_000, everyMs: 500 });
});

test('every event fits its DTO, and times rise within each story', () => {
  heard.expectWellFormed(heard.eventsAt(receiver));
});
