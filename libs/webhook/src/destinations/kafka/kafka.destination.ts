import { addressIn } from '../../egress/target.js';
import { FieldError } from '../../field-error.js';
import type { Destination, UrlParts } from '../destination.js';

const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;
const MOST_BROKERS = 10;

export function mechanismOf({ parameters }: UrlParts): (typeof MECHANISMS)[number] {
  const given = parameters.get('mechanism')?.toLowerCase() ?? 'plain';
  const mechanism = MECHANISMS.find((name) => name === given);
  if (!mechanism) throw new FieldError('url', `must have one of these as its mechanism: ${MECHANISMS.join(', ')}`);
  return mechanism;
}

export function furtherBrokers({ parameters, security, secureScheme }: UrlParts) {
  const brokers = parameters.getAll('broker');
  if (brokers.length >= MOST_BROKERS) throw new FieldError('url', `can name at most ${MOST_BROKERS} brokers`);
  return brokers.map((broker) => {
    const address = addressIn(broker, { port: 9092, security, secureScheme });
    if (!address) throw new FieldError('url', 'must name each further broker as broker=host:port');
    return address;
  });
}

export const kafka: Destination = {
  name: 'Kafka',
  example: 'kafkas://one.example.com:9092/orders?broker=two.example.com:9092',
  schemes: {
    'kafkas:': { port: 9092, security: 'tls' },
    'kafka:': { port: 9092, security: 'none', secureScheme: 'kafkas' },
  },
  parameters: ['broker', 'mechanism'],
  repeatable: 'broker',
  authTypes: ['basic'],
  furtherAddresses: furtherBrokers,

  check({ urlParts, endpoint, topicPrefix }) {
    const topic = urlParts.path.join('/');
    if (!/^[\w.-]{1,249}$/.test(topic))
      throw new FieldError('url', 'must end in a topic, of letters, digits, ".", "_" and "-"');
    // The name alone decides, in whichever cluster: a cluster has many addresses, and a proxy can give it more.
    if (topic.startsWith(`${topicPrefix}.`) || topic.startsWith('__'))
      throw new FieldError(
        'url',
        `cannot name a topic that begins with "${topicPrefix}." or "__": those are Cartwire's and Kafka's own`,
      );
    mechanismOf(urlParts);
    if (urlParts.parameters.has('mechanism') && !endpoint.secrets.auth)
      throw new FieldError('auth', 'is needed with a SASL mechanism');
  },

  async connect(settings, link) {
    const { KafkaPublisher } = await import('./kafka.publisher.js');
    return new KafkaPublisher(settings, link);
  },
};
