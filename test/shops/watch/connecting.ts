import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { Webhook } from 'standardwebhooks';
import { button, field, goTo, openBrowser, sees } from '../../dashboard/browser.js';
import { addReceiver, connectAt, describeShop, stepOf } from '../../dashboard/guide.js';
import { eventually, receive, scratchDir } from '../../rig/index.js';
import { mac } from '../signing.js';
import { KEYS, newShop, wooCommerce } from './woocommerce.js';

export function connecting(world): void {
  const shopOf = (more?) => newShop(world.cw, world.closing, more);

  test.concurrent('one page leads past a wrong key to a first order at the receiver', async () => {
    const { cw } = world;
    const [browser, shop, receiver] = await Promise.all([openBrowser(cw), wooCommerce(), receive()]);
    world.closing.push(browser, shop, receiver);
    const page = await browser.signIn('/sources');
    await describeShop(page, 'woocommerce', shop.url, { 'Consumer key': 'ck_wrong', 'Consumer secret': 'cs_secret' });
    // A colleague makes the shop's source between the page's look for one and its own request.
    await page.route(
      '**/v1/sources',
      async (route) => {
        const theirs = { ...route.request().postDataJSON(), api_url: shop.url.replace('http:', 'https:') };
        await cw.api('POST', '/v1/sources', theirs);
        await route.continue();
      },
      { times: 1 },
    );
    await button(page, 'Continue').click();
    expect(await field(page, "Cartwire's address").inputValue()).toBe('');
    await connectAt(page, cw.ingestUrl);
    await sees(page, 'Consumer key is invalid.');
    expect(await field(page, 'Receiver URL').count()).toBe(0);

    // Starting over must not give the shop a second source.
    await goTo(page, 'Sources');
    await describeShop(page, 'woocommerce', `${shop.url}/`, { 'Consumer key': 'ck_wrong', 'Consumer secret': 'other' });
    await button(page, 'Continue').click();
    await button(page, 'Connect').click();
    await sees(page, 'Consumer key is invalid.');
    expect((await cw.api('GET', `/v1/sources?api_url=${shop.url.toUpperCase()}`)).body.data).toHaveLength(1);

    await button(page, 'Change').click();
    await field(page, 'Consumer key').fill(KEYS.consumer_key);
    await field(page, 'Consumer secret').fill(KEYS.consumer_secret);
    await button(page, 'Continue').click();
    await button(page, 'Change').waitFor();
    await button(page, 'Connect again').click();
    const secret = await addReceiver(page, receiver.url);
    await page.reload();
    const id = new URL(page.url()).searchParams.get('source');
    // The recorded order must not be older than its source.
    await cw.sql(`UPDATE sources SET created_at = now() - interval '1 day' WHERE id = $1`, [id]);
    expect(await shop.placeOrder()).toBe(200);
    await sees(stepOf(page, 'The first order'), 'Your receiver has its first order');
    const events = receiver.requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
    expect(events.map(({ type }) => type)).toContain('order.placed');

    shop.down = true;
    await eventually(async () => expect((await cw.api('GET', `/v1/sources/${id}`)).body.health.status).toBe('broken'));
    await goTo(page, 'Overview');
    await stepOf(page, 'Shops with problems').getByRole('link', { name: id }).click();
    await sees(stepOf(page, 'Problems'), 'Briefly unavailable for maintenance');
    expect(browser.faults).toEqual([]);
    await cw.api('DELETE', `/v1/sources/${id}`);
  });

  test.concurrent('users who connect at once make each webhook once', async () => {
    const source = await shopOf();
    const outcomes = await Promise.all([source.connect(), source.connect(), source.connect()]);
    const url = `${world.cw.ingestUrl}/ingest/sources/${source.id}`;
    for (const outcome of outcomes)
      expect(outcome).toMatchObject({ ok: true, url, kit: null, health: { status: 'ok' } });
    const topics = source.shop.topics();
    expect(topics).toEqual([...new Set(topics)]);
    expect(outcomes.flatMap(({ webhooks }) => webhooks.created).sort()).toEqual(topics);
    expect(await source.shop.placeOrder()).toBe(200);
  });

  test.concurrent('the address for the shop is asked for, checked and kept', async () => {
    const { path, shop } = await shopOf();
    const connect = (body?) => world.cw.api('POST', `${path}/connect`, body);
    for (const ingest_url of [
      undefined,
      'hooks.example.com',
      'ftp://a.example',
      'https://a.example/?b',
      'https://a.example/ingest/events',
    ])
      expect(await connect({ ingest_url })).toMatchObject({ status: 422, body: { field: 'ingest_url' } });
    expect(shop.webhooks).toEqual([]);
    await connect({ ingest_url: 'https://hooks.example.com/' });
    expect((await connect()).body.url).toMatch(/^https:\/\/hooks\.example\.com\/ingest\/sources\/src_/);
  });

  test.concurrent('webhooks follow a new secret and a new address, and go with the source', async () => {
    const { cw } = world;
    const { connect, shop, path, id, health } = await shopOf();
    await connect();
    shop.webhooks.push({ ...shop.webhooks[0], id: 9000, topic: 'coupon.created', name: 'Made by hand' });
    const topics = shop.topics();
    const expectAll = (wanted) =>
      eventually(() => {
        expect(shop.topics()).toEqual(topics);
        expect(shop.webhooks).toEqual(topics.map(() => expect.objectContaining(wanted)));
      });
    await cw.api('PATCH', path, { secret: 'another' });
    await expectAll({ secret: 'another' });
    await cw.api('PATCH', path, { ingest_url: 'https://new.example.com' });
    await expectAll({ delivery_url: `https://new.example.com/ingest/sources/${id}` });
    expect((await health()).problems.map(({ code }) => code)).not.toContain('webhooks_restored');

    const foreign = { id: 9999, topic: 'order.created', status: 'active', delivery_url: 'https://crm.example.com' };
    shop.webhooks.push(foreign);
    expect((await cw.api('DELETE', path)).status).toBe(204);
    await eventually(() => expect(shop.webhooks).toEqual([foreign]));
  });

  test.concurrent('a shop that cannot reach Cartwire is not called connected, until it can', async () => {
    const { connect, shop, health } = await shopOf();
    const { mayReach } = shop;
    shop.mayReach = 'nowhere';
    const error = expect.stringMatching(/test message to \S+ has not arrived\. WordPress sends only to public/);
    expect(await connect()).toMatchObject({ ok: false, error, health: { status: 'broken' } });
    shop.mayReach = mayReach;
    await eventually(async () => expect((await health()).status).not.toBe('broken'));
    expect(await connect()).toMatchObject({ ok: true, webhooks: { created: [] } });
    expect(shop.topics()).toHaveLength(15);
  });

  test.concurrent('a shop whose own address is changed during a check keeps its webhooks', async () => {
    const { cw } = world;
    const { connect, shop, path } = await shopOf();
    const topics = (await connect()).webhooks.created.sort();
    const checking = () => cw.api('POST', `${path}/check`);
    await Promise.all([checking(), cw.api('PATCH', path, { api_url: `${shop.url}/` }), checking(), checking()]);
    const { problems } = (await checking()).body.health;
    expect(problems.map(({ code }) => code)).not.toContain('webhooks_restored');
    await eventually(() => expect(shop.topics()).toEqual(topics));
  });

  test.concurrent('a source is deleted although its shop hangs', async () => {
    const { connect, shop, path } = await shopOf();
    await connect();
    shop.hangs = true;
    expect((await world.cw.api('DELETE', path)).status).toBe(204);
    expect((await world.cw.api('GET', path)).status).toBe(404);
  });

  test.concurrent(
    'the command names a missing permission, and with a better key connects the same source',
    async () => {
      const { cw } = world;
      const shop = await wooCommerce();
      world.closing.push(shop);
      const words = [
        'sources',
        'connect',
        '--platform',
        'woocommerce',
        '--shop-url',
        shop.url,
        '--ingest-url',
        cw.ingestUrl,
      ];
      const env = { SHOP_CONSUMER_SECRET: KEYS.consumer_secret };
      const refused = await cw.cli([...words, '--consumer-key', 'ck_reads'], { env });
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Read/Write') });
      const [id] = /src_\w+/.exec(refused.stderr);
      const tested = (await cw.api('POST', `/v1/sources/${id}/test`)).body;
      expect(tested).toMatchObject({ ok: false, missing_permissions: [{ name: 'Read/Write' }] });

      const connected = await cw.cli([...words, '--consumer-key', KEYS.consumer_key, '--json'], { env });
      expect(JSON.parse(connected.stdout)).toMatchObject({ id, ok: true });
      expect(shop.topics()).toContain('order.updated');
    },
  );

  test.concurrent('the command takes the source that a colleague makes at the same moment', async () => {
    const { cw } = world;
    const shop = await wooCommerce();
    let theirs;
    const relay = await receive(async ({ method, url, body }, response) => {
      const given = body.length > 0 ? JSON.parse(body.toString()) : undefined;
      if (method === 'POST' && url === '/v1/sources')
        theirs = await cw.api(method, url, { ...given, api_url: shop.url.replace('http:', 'https:') });
      const { status, text } = await cw.api(method, url, given);
      response.writeHead(status, { 'content-type': 'application/json' }).end(text);
    });
    world.closing.push(shop, relay);
    const env = { SHOP_CONSUMER_KEY: KEYS.consumer_key, SHOP_CONSUMER_SECRET: KEYS.consumer_secret };
    const words = ['sources', 'connect', '--platform', 'woocommerce', '--shop-url', shop.url, '--json'];
    const { code, stdout, stderr } = await cw.cli([...words, '--ingest-url', cw.ingestUrl, '--url', relay.url], {
      env,
    });
    expect([code, stderr]).toEqual([0, '']);
    expect(JSON.parse(stdout)).toMatchObject({ id: theirs.body.id, ok: true });
    expect((await cw.api('GET', `/v1/sources?api_url=${shop.url}`)).body.data).toMatchObject([{ api_url: shop.url }]);
  });

  test.concurrent("the command saves Shopware's app, filled in, for its owner's eyes only", async () => {
    const { cw } = world;
    const dir = scratchDir();
    world.closing.push({ close: dir.remove });
    const file = join(dir.path, 'app.zip');
    const { id, secret } = (await cw.api('POST', '/v1/sources', { platform: 'shopware' })).body;
    expect((await cw.api('GET', `/v1/sources/${id}/kit`)).status).toBe(409);
    const { stdout } = await cw.cli([
      'sources',
      'connect',
      id,
      '--ingest-url',
      'https://hooks.example.com',
      '--kit',
      file,
    ]);
    expect(stdout).toContain('app:install');
    const manifest = strFromU8(unzipSync(readFileSync(file))['Cartwire/manifest.xml']);
    expect(manifest).toContain(`https://hooks.example.com/ingest/sources/${id}/register`);
    expect(manifest).toContain(secret);
    expect(statSync(file).mode & 0o077).toBe(0);
  });

  test.concurrent('the command, repeated with its secret, leaves a Shopware registered', async () => {
    const { cw } = world;
    const [dir, shop] = [scratchDir(), await receive(() => 503)];
    world.closing.push({ close: dir.remove }, shop);
    const words = ['sources', 'connect', '--platform', 'shopware', '--shop-url', shop.url, '--secret', 'chosen'];
    const run = () => cw.cli([...words, '--ingest-url', cw.ingestUrl, '--kit', join(dir.path, 'app.zip'), '--json']);
    const { id, url } = JSON.parse((await run()).stdout);
    const query = `shop-id=1&shop-url=${shop.url}&timestamp=${Math.floor(Date.now() / 1000)}`;
    const answer = await fetch(`${url}/register?${query}`, {
      headers: { 'shopware-app-signature': mac('chosen', query) },
    });
    const { secret, confirmation_url } = await answer.json();
    const body = JSON.stringify({ apiKey: 'key', secretKey: 'secret', shopId: '1' });
    await fetch(confirmation_url, { method: 'POST', body, headers: { 'shopware-shop-signature': mac(secret, body) } });
    expect((await run()).stderr).toContain('--secret is left out');
    expect((await cw.api('GET', `/v1/sources/${id}`)).body.registered_shop_url).toBe(shop.url);
  });
}
