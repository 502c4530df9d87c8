import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, PACKAGE_DIR, scratchDir, type Installation } from '../rig/index.js';
import type { Fixtures } from '../sending/fixtures.js';
import { readRecordings } from '../shop-day/recording.js';
import { resend, signed } from '../shop-day/resend.js';
import { movedToNow, recordedShop } from '../shops/recorded-shop.js';
import type { World } from './world.js';

const FILE = join(PACKAGE_DIR, 'examples/four-receivers.yaml');

export function oneFile(world: () => World, cartwire: () => Installation, fixtures: Fixtures): void {
  test('a real WooCommerce order reaches an ERP, a chat, a queue and a folder from one applied file', async () => {
    const recording = movedToNow(readRecordings().find(({ platform }) => platform === 'woocommerce')!);
    const shop = fixtures.keep(await recordedShop(recording));
    const [erp, chat] = [await fixtures.receiver(), await fixtures.receiver()];
    const [queue, folder] = [await world().rabbitmq.box('warehouse'), await world().sftp.box('accounting')];
    const [queueLogin, folderLogin] = [queue, folder].map(({ endpoint }) => endpoint.auth as Record<string, string>);
    const env = {
      SHOP_URL: shop.apiUrl,
      SHOP_WEBHOOK_SECRET: 'the secret of the shop',
      SHOP_CONSUMER_KEY: 'ck_recorded',
      SHOP_CONSUMER_SECRET: 'cs_recorded',
      ERP_URL: `${erp.url}/orders`,
      ERP_TOKEN: 'the-token-of-the-erp',
      CHAT_URL: `${chat.url}/sales`,
      WAREHOUSE_URL: queue.endpoint.url,
      WAREHOUSE_USER: queueLogin.username,
      WAREHOUSE_PASSWORD: queueLogin.password,
      ACCOUNTING_URL: folder.endpoint.url,
      ACCOUNTING_USER: folderLogin.username,
      ACCOUNTING_KEY: folderLogin.private_key,
    };
    const apply = async (file = FILE) => {
      const { code, stdout, stderr } = await cartwire().cli(['apply', file, '--json'], { env });
      expect([code, stderr]).toEqual([0, '']);
      return JSON.parse(stdout).changes.map(({ action, name }) => `${action} ${name}`);
    };
    const stored = () => cartwire().sql('SELECT * FROM endpoints ORDER BY id');
    const names = ['shop', 'woocommerce', 'erp', 'chat', 'warehouse', 'accounting'];
    expect((await apply()).sort()).toEqual(names.map((name) => `create ${name}`).sort());
    const before = await stored();
    expect(await apply()).toEqual([]);
    expect(await stored()).toEqual(before);

    const { id } = (await cartwire().api('GET', '/v1/sources/woocommerce')).body;
    // What is older than its source is history, so the source must be as old as the recorded day.
    await cartwire().sql('UPDATE sources SET created_at = $2, stories_since = $2 WHERE id = $1', [
      id,
      recording.startedAt,
    ]);
    shop.step = recording.steps.findIndex(({ expected }) => expected.some(([type]) => type === 'order.placed'));
    for (const webhook of recording.steps[shop.step].webhooks)
      await resend(`${cartwire().ingestUrl}/ingest/sources/${id}`, signed(webhook, env.SHOP_WEBHOOK_SECRET));
    await eventually(async () => {
      const { data } = (await cartwire().api('GET', '/v1/deliveries?store_id=shop&status=delivered')).body;
      expect(data).toHaveLength(4);
    });

    const texts = (all: { body: Buffer }[]) => all.map(({ body }) => body.toString().trim());
    expect(erp.requests[0].headers).toMatchObject({
      authorization: `Bearer ${env.ERP_TOKEN}`,
      'content-type': expect.stringContaining('xml'),
    });
    expect(texts(erp.requests).map((xml) => xml.replace(/&#34;/g, '&quot;').split('\n'))).toEqual([
      [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<order number="20" total="73.60" currency="EUR">',
        '  <company>A &amp; B GmbH</company>',
        '  <line quantity="3">Salt &amp; &quot;Pepper&quot; Mill</line>',
        '  <line quantity="1">Green Tea - Large</line>',
        '</order>',
      ],
    ]);
    expect(texts(chat.requests).map((json) => JSON.parse(json))).toEqual([{ text: 'Order 20: 73.60 EUR' }]);
    const eventId = erp.requests[0].headers['webhook-id'];
    expect(texts(await queue.read()).map((json) => JSON.parse(json))).toMatchObject([
      { id: eventId, type: 'order.placed', data: { object: { number: '20', total: '73.60' } } },
    ]);
    const accounting = (await cartwire().api('GET', '/v1/endpoints/accounting')).body;
    const files = await folder.read();
    expect(files.map(({ key }) => key)).toEqual([`${eventId}.${accounting.id}.csv`]);
    expect(texts(files)[0].split(/\r?\n/)).toEqual(['number,customer,tax,total', "20,O'Neill,10.84,73.60"]);

    // With these two, the export has endpoints of all four kinds.
    for (const kind of ['kafka', 'sqs'] as const) {
      const { endpoint } = await world()[kind].box('exported');
      const made = await cartwire().api('POST', '/v1/endpoints', { ...endpoint, event_types: ['never.sent'] });
      expect(made.status).toBe(201);
    }
    const dir = scratchDir();
    fixtures.keep({ close: dir.remove });
    writeFileSync(join(dir.path, 'all.yaml'), (await cartwire().cli(['export', '--masked'])).stdout);
    expect(await apply(join(dir.path, 'all.yaml'))).toEqual([]);
  });
}
