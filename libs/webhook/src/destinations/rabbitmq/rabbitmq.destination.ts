import { FieldError } from '../../field-error.js';
import type { Destination } from '../destination.js';

const LONGEST_NAME_BYTES = 255;

export const rabbitmq: Destination = {
  name: 'RabbitMQ',
  example: 'amqps://rabbit.example.com/vhost?queue=orders',
  schemes: {
    'amqps:': { port: 5671, security: 'tls' },
    'amqp:': { port: 5672, security: 'none', secureScheme: 'amqps' },
  },
  parameters: ['queue', 'exchange', 'routing_key'],
  authTypes: ['basic'],

  check({ urlParts: { path, parameters }, endpoint: { secrets } }) {
    const isToQueue = parameters.get('queue') && parameters.size === 1;
    const isToExchange = parameters.get('exchange') && !parameters.has('queue');
    if (!isToQueue && !isToExchange)
      throw new FieldError('url', 'must end in ?queue=name, or in ?exchange=name with an optional &routing_key=key');
    if (path.length > 1) throw new FieldError('url', 'must have only the virtual host as its path, with "/" as %2F');
    if ([...path, ...parameters.values()].some((name) => Buffer.byteLength(name) > LONGEST_NAME_BYTES))
      throw new FieldError('url', `can have names of at most ${LONGEST_NAME_BYTES} bytes`);
    // Clients fall back on "guest", whom a broker on this machine would let in.
    if (!secrets.auth && !secrets.tls?.certificate)
      throw new FieldError(
        'auth',
        'is needed for RabbitMQ: give a user and password, or a client certificate in "tls"',
      );
  },

  async connect(settings, link) {
    const { RabbitPublisher } = await import('./rabbitmq.publisher.js');
    return RabbitPublisher.connect(settings, link);
  },
};
