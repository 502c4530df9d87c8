import { readFileSync } from 'node:fs';
import { Webhook as StandardWebhook } from 'standardwebhooks';
import { Webhook } from 'svix';
import { generateSecret } from '#webhook';
import { checkHeaders } from '../../libs/webhook/src/sending/headers.js';
import { checkSecret } from '../../libs/webhook/src/signing/secrets.js';
import { Signer } from '../../libs/webhook/src/signing/signer.js';
import { endpointAt } from './fixtures.js';

/** Made by the signing code of Outpost at commit f67ae01, with its default templates and those of before 0.12. */
const VECTORS = JSON.parse(readFileSync(new URL('outpost-vectors.json', import.meta.url), 'utf8'));
const BODY = '{"name":"Müller","total":19.90}';

function signed(options, [secret, ...earlier], body = BODY, now = Date.now()) {
  const previous = earlier.map((old) => ({ secret: old, until: now + 60_000 }));
  const pairs = [];
  const signer = new Signer(endpointAt('http://127.0.0.1/', options, { secret, previous }));
  signer.sign(pairs, { id: 'evt_1', type: 'order.placed', body: Buffer.from(body) }, now);
  return Object.fromEntries(pairs.flatMap((name, at) => (at % 2 ? [] : [[name, pairs[at + 1]]])));
}

test("Svix's verifier passes the svix-* headers alone, under each secret of a rotation, with its prefix or without", () => {
  const secrets = [generateSecret(), generateSecret().slice('whsec_'.length)];
  const headers = signed({ signature_scheme: 'svix' }, secrets);
  const own = Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('svix-')));
  for (const secret of secrets) expect(new Webhook(secret).verify(BODY, own)).toEqual(JSON.parse(BODY));
  expect(() => new Webhook(generateSecret()).verify(BODY, own)).toThrow('No matching signature');
  expect(new StandardWebhook(secrets[0]).verify(BODY, { ...headers, 'webhook-id': 'evt_1' })).toEqual(JSON.parse(BODY));
});

test.each(VECTORS)("$scheme with $secrets.length secrets signs as Outpost's own code does", (vector) => {
  const { scheme, secrets, seconds, body, signature, timestamp = String(seconds) } = vector;
  expect(signed({ signature_scheme: scheme }, secrets, body, seconds * 1000 + 999)).toEqual({
    'x-outpost-signature': signature,
    'x-outpost-timestamp': timestamp,
    'x-outpost-event-id': 'evt_1',
    'x-outpost-topic': 'order.placed',
  });
});

test("Outpost's headers can have another prefix", () => {
  const signature_headers = {
    signature: 'x-a-signature',
    timestamp: 'x-a-timestamp',
    id: 'x-a-event-id',
    type: 'x-a-topic',
  };
  const headers = signed({ signature_scheme: 'outpost', signature_headers }, ['secret']);
  expect(Object.keys(headers)).toEqual(Object.values(signature_headers));
});

test.each([
  ['svix', 'Svix-Id'],
  ['outpost', 'X-Outpost-Topic'],
])('under %s no header of your own can be %s', (signature_scheme, name) => {
  const endpoint = endpointAt('http://127.0.0.1/', { signature_scheme }, { headers: { [name]: 'fixed' } });
  expect(() => checkHeaders(endpoint)).toThrow('is a header of the signature');
});

test('a whsec_ secret needs 24 bytes where it is decoded, unless that key already signs', () => {
  const [short, enough] = [23, 24].map((bytes) => `whsec_${Buffer.alloc(bytes, 1).toString('base64')}`);
  for (const scheme of ['standard', 'svix']) {
    checkSecret(enough, scheme);
    checkSecret(short, scheme, { secret: short, scheme: 'standard' });
    for (const stored of [undefined, { secret: enough, scheme }, { secret: short, scheme: 'body' }])
      expect(() => checkSecret(short, scheme, stored)).toThrow('has 23 bytes');
  }
  checkSecret(short, 'outpost');
});
