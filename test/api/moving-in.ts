import { readFileSync } from 'node:fs';
import { Webhook } from 'svix';
import { SecretBox } from '#runtime';
import { subscribe } from '../flows/subscribe.js';
import type { Installation } from '../rig/index.js';
import { clientOf } from './client.js';

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');
const [SVIX, OUTPOST] = [...read('../../docs/moving-in.md').matchAll(/```json\n(.*?)```/gs)].map(([, json]) =>
  JSON.parse(json!),
);
const [VECTOR] = JSON.parse(read('../sending/outpost-vectors.json'));
const secretOf = (bytes: number) => `whsec_${Buffer.alloc(bytes, 'key').toString('base64')}`;

export function movingInTests(installed: () => Installation) {
  /** What a receiver gets behind an endpoint of the manual. */
  async function received(example: object, secret: string) {
    const settings = Object.fromEntries(
      Object.entries(example).filter(([name]) => name !== 'url' && name !== 'store_ids'),
    );
    const erp = await subscribe(installed(), undefined, { ...settings, secret });
    const { id } = (await installed().publish(`{"type":"${erp.type}","data":${VECTOR.body}}`)).body;
    await erp.arrived(1);
    return { id, type: erp.type, ...erp.requests[0] };
  }

  test('a receiver of Svix gets its payload unchanged, and verifies it with its old secret', async () => {
    const { id, body, headers } = await received(SVIX, secretOf(24));
    expect(body.toString()).toBe(VECTOR.body);
    expect(headers).toMatchObject({ 'svix-id': id, 'webhook-id': id, 'content-type': 'application/json' });
    for (const prefix of ['svix-', 'webhook-']) {
      const some = Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith(prefix)));
      expect(new Webhook(secretOf(24)).verify(body, some)).toMatchObject({ name: 'Müller' });
    }
  });

  test('a receiver of Outpost gets the body and the signature that Outpost would send', async () => {
    const { id, type, body, headers } = await received(OUTPOST, VECTOR.secrets[0]);
    expect(body.toString()).toBe(VECTOR.body);
    expect(headers).toMatchObject({
      'x-outpost-signature': VECTOR.signature,
      'x-outpost-event-id': id,
      'x-outpost-topic': type,
    });
  });

  test('a short secret is refused when it is new, and one that is stored goes on signing through edits', async () => {
    const cw = installed();
    const erp = await subscribe(cw);
    const [path, secret] = [`/v1/endpoints/${erp.id}`, secretOf(16)];
    const replies = await Promise.all([
      cw.api('POST', '/v1/endpoints', { url: 'http://127.0.0.1:9/', secret }),
      cw.api('PATCH', path, { secret }),
      cw.api('POST', `${path}/rotate-secret`, { secret }),
    ]);
    for (const { body } of replies)
      expect(body).toMatchObject({ status: 422, field: 'secret', detail: expect.stringContaining('at least 24') });

    const box = new SecretBox({ encryptionKey: cw.env.CARTWIRE_ENCRYPTION_KEY, oldEncryptionKeys: [] });
    const [{ secrets }] = await cw.sql('SELECT secrets FROM endpoints WHERE id = $1', [erp.id]);
    await cw.sql('UPDATE endpoints SET secrets = $2 WHERE id = $1', [
      erp.id,
      box.seal({ ...box.open(secrets), secret }),
    ]);
    await erp.change({ description: 'Edited' });
    await erp.change({ secret, signature_scheme: 'svix' });
    await clientOf(cw).post(`${path}/rotate-secret`);
    await erp.publish();
    await erp.arrived(1);
    expect(new Webhook(secret).verify(erp.requests[0].body, erp.requests[0].headers)).toMatchObject({ type: erp.type });
  });
}
