import { eventually, install, type Installation } from '../rig/index.js';
import { formatTests } from './formats.js';
import { newSource, newStore, summary, thin } from './harness.js';
import { loadTests } from './loads.js';
import { orderShop, recordedOrder } from './order-shop.js';
import { publishingTests } from './publishing.js';
import { settingsTests } from './settings.js';
import { shopifyTests } from './shopify-source.js';
import { syncTests } from './syncs.js';
import { versionTests } from './versions.js';
import { webhookTests } from './webhooks.js';

// The groups share one installation, and each test has a store of its own.
let cw: Installation;
let ingest: Awaited<ReturnType<Installation['serve']>>;
const installed = () => cw;
const closing: { close(): unknown }[] = [];

beforeAll(async () => {
  cw = await install();
  [ingest] = await Promise.all([cw.serve(['ingest']), cw.serve(['fanout', 'delivery', 'audit', 'api'])]);
});

afterAll(() => Promise.all([cw.stop(), ...closing.map((server) => server.close())]));

describe('publishing', () => publishingTests(installed, closing));
describe('formats', () => formatTests(installed, closing));
describe('sources', () => settingsTests(installed, closing));
describe('webhooks', () => webhookTests(installed, closing));
describe('versions', () => versionTests(installed, closing));
describe('a Shopify store', () => shopifyTests(installed, closing));
describe('thin messages', () => loadTests(installed, closing));
describe('reconciliation', () => syncTests(installed, closing));

test('messages that wait for their shop neither hold up a restart of ingest nor are lost in it', async () => {
  const shop = await orderShop([recordedOrder(1), recordedOrder(2)]);
  closing.push(shop);
  shop.state.down = true;
  const store = await newStore(cw, closing);
  const source = await newSource(cw, 'magento', store.id, shop.access);
  await source.send([thin(1), thin(2)]);
  await eventually(() => expect(shop.requests).not.toHaveLength(0));
  expect(await ingest.stop()).toBe(0);
  shop.state.down = false;
  await cw.serve(['ingest']);
  expect(summary(await store.received(2))).toEqual(['order.placed 1', 'order.placed 2']);
});
