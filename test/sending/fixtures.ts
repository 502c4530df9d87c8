import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { endpointOptions, type Endpoint, type EndpointOptions, type EndpointSecrets } from '#contracts';
import { generateSecret, parseEndpointUrl, Sender, type Message, type SenderOptions } from '#webhook';
import { execute, program, receive, scratchDir, type Answer, type Received, type Receiver } from '../rig/index.js';

export const LOOPBACK = ['127.0.0.0/8'];

export const message = (text = '{"id":"evt_1"}'): Message => ({
  id: 'evt_1',
  body: Buffer.from(text),
  traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`,
});

export const headersOf = ({ headers }: Received) => headers as Record<string, string>;

/** An endpoint as the API would save it. */
export function endpointAt(
  url: string,
  options: Partial<EndpointOptions> = {},
  secrets: Partial<EndpointSecrets> = {},
): Endpoint {
  const { dial, display, auth } = parseEndpointUrl(url);
  return {
    ...endpointOptions.parse(options),
    id: 'ep_0123456789abcdef',
    url: display,
    status: 'active',
    secrets: { url: dial, secret: generateSecret(), previous: [], headers: {}, auth, tls: null, ...secrets },
    store_ids: null,
    account_ids: null,
    partner_id: null,
    created_at: new Date(),
    enabled_at: new Date(),
    deleted_at: null,
  };
}

/** Senders and servers that are all closed by one call. */
export class Fixtures {
  private readonly opened: { close(): unknown }[] = [];

  keep<Thing extends { close(): unknown }>(thing: Thing): Thing {
    this.opened.push(thing);
    return thing;
  }

  /** Every name resolves to loopback, unless `resolve` says otherwise. */
  sender(options: Partial<SenderOptions> = {}): Sender {
    const resolve = async () => ['127.0.0.1'];
    return this.keep(
      new Sender({
        allowedNetworks: LOOPBACK,
        userAgent: 'Cartwire-Webhooks/1',
        topicPrefix: 'cartwire',
        resolve,
        ...options,
      }),
    );
  }

  async receiver(answer?: Answer): Promise<Receiver> {
    return this.keep(await receive(answer));
  }

  async close(): Promise<void> {
    await Promise.all(this.opened.splice(0).map((thing) => thing.close()));
  }
}

/** A self-signed certificate for a name, which is thus its own CA. */
export async function selfSigned(name: string): Promise<{ certificate: string; key: string }> {
  const dir = scratchDir();
  const [keyFile, certificateFile] = [join(dir.path, 'key.pem'), join(dir.path, 'certificate.pem')];
  const { code, stderr } = await execute(await program('openssl'), [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1'.split(' '),
    ...['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name}`, '-keyout', keyFile, '-out', certificateFile],
  ]);
  if (code !== 0) throw new Error(stderr);
  const pair = { certificate: await readFile(certificateFile, 'utf8'), key: await readFile(keyFile, 'utf8') };
  dir.remove();
  return pair;
}
