import type { Endpoint, EndpointOptions, EndpointSecrets } from '#contracts';
import type { Message } from '#webhook';
import { certificate, type Certificate } from '../deploy/rig/certificates.js';
import { startDestinationServers, startKafkaServer, startRabbit, type Box } from '../rig/destinations/index.js';
import { freePort, scratchDir } from '../rig/index.js';
import { endpointAt, message } from '../sending/fixtures.js';

export { KINDS } from '../rig/destinations/index.js';

export const KAFKA_LOGIN = { type: 'basic', username: 'warehouse', password: 'password-of-the-warehouse' } as const;
export const ODD_NAME = 'Süd 1+1 & 100% #?';
export const RABBIT_MESSAGE_BYTES = 300_000;

/** Beside its plain listener, it has one with TLS and SASL, and one that advertises another address than its own. */
function kafkaWith(
  dir: string,
  { cert, key }: Certificate,
  ports: Record<'secured' | 'misleading' | 'advertised', number>,
) {
  const { username, password } = KAFKA_LOGIN;
  const secured = `SECURED://127.0.0.1:${ports.secured}`;
  return startKafkaServer({
    dir,
    formatArgs: ['--add-scram', `SCRAM-SHA-512=[name=${username},password=${password}]`],
    properties: ({ listeners }) => ({
      listeners: `${listeners},${secured},MISLEADING://127.0.0.1:${ports.misleading}`,
      'advertised.listeners': `${listeners},${secured},MISLEADING://127.0.0.2:${ports.advertised}`,
      'listener.security.protocol.map':
        'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURED:SASL_SSL,MISLEADING:PLAINTEXT',
      'listener.name.secured.sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-512',
      'listener.name.secured.plain.sasl.jaas.config': `org.apache.kafka.common.security.plain.PlainLoginModule required user_${username}="${password}";`,
      'listener.name.secured.scram-sha-512.sasl.jaas.config':
        'org.apache.kafka.common.security.scram.ScramLoginModule required;',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.key': key,
      'ssl.keystore.certificate.chain': cert,
    }),
  });
}

function rabbitWith(dir: string, ca: Certificate, { certFile, keyFile }: Certificate, tlsPort: number) {
  const settings = [
    `max_message_size = ${RABBIT_MESSAGE_BYTES}`,
    `listeners.ssl.1 = 127.0.0.1:${tlsPort}`,
    `ssl_options.cacertfile = ${ca.certFile}`,
    `ssl_options.certfile = ${certFile}`,
    `ssl_options.keyfile = ${keyFile}`,
    'ssl_options.verify = verify_peer',
    'ssl_options.fail_if_no_peer_cert = false',
    'ssl_cert_login_from = common_name',
    'auth_mechanisms.1 = PLAIN',
    'auth_mechanisms.2 = EXTERNAL',
  ];
  const definitions = {
    parameters: [{ vhost: 'crowded', component: 'vhost-limits', name: 'limits', value: { 'max-connections': 0 } }],
    topic_permissions: [{ user: 'warehouse', vhost: '/', exchange: 'orders-only', write: '^order', read: '.*' }],
  };
  const virtualHosts = ['crowded', ODD_NAME];
  return startRabbit(dir, { settings, plugins: ['rabbitmq_auth_mechanism_ssl'], virtualHosts, definitions });
}

/** One real server of each kind. */
export async function startWorld() {
  const dir = scratchDir();
  const ca = await certificate(dir.path, 'ca');
  const warehouse = await certificate(dir.path, 'warehouse', ca);
  const ports = {
    secured: await freePort(),
    misleading: await freePort(),
    advertised: await freePort(),
    amqps: await freePort(),
  };
  const sides = await startDestinationServers({
    kafka: (data) => kafkaWith(data, warehouse, ports),
    rabbitmq: (data) => rabbitWith(data, ca, warehouse, ports.amqps),
  });
  return { ...sides, ca, warehouse, ports, stop: () => sides.stop().then(dir.remove) };
}
export type World = Awaited<ReturnType<typeof startWorld>>;

let endpoints = 0;

/** An endpoint with an id of its own. */
export const endpointFor = (
  { url, auth }: Box['endpoint'],
  options: Partial<EndpointOptions> = {},
  secrets: Partial<EndpointSecrets> = {},
): Endpoint => ({ ...endpointAt(url, options, { auth: auth ?? null, ...secrets }), id: `ep_${++endpoints}` });

export const numbered = (number: number, text = `{"number":${number},"name":"Jürgen 😀"}`): Message => ({
  ...message(text),
  id: `evt_${number}`,
  type: 'order.placed',
  key: `shop/order/${number % 5}`,
});

export const withPort = (url: string, port: number): string => url.replace(/(?<=127\.0\.0\.1:)\d+/, String(port));
