import { FieldError } from '../../field-error.js';
import type { Destination, UrlParts } from '../destination.js';

const MOST_ATTRIBUTES = 10;
const ATTRIBUTE_NAME = /^(?!aws\.|amazon\.)[\w-]+(\.[\w-]+)*$/i;
const AWS_HOST = /(?:^|\.)sqs(?:-fips)?\.([a-z0-9-]+)\.(?:(?:vpce\.)?amazonaws\.com(?:\.cn)?|api\.aws)$/;

export function regionOf({ host, parameters }: UrlParts): string {
  const region = parameters.get('region') ?? AWS_HOST.exec(host)?.[1] ?? '';
  if (!/^[a-z][a-z0-9-]{0,40}$/.test(region))
    throw new FieldError('url', 'must name its region, in the host or as in ?region=eu-central-1');
  return region;
}

export const sqs: Destination = {
  name: 'SQS',
  example: 'sqs://sqs.eu-central-1.amazonaws.com/123456789012/orders',
  schemes: {
    'sqs:': { port: 443, security: 'tls' },
    'sqs+http:': { port: 80, security: 'none', secureScheme: 'sqs' },
  },
  parameters: ['region'],
  authTypes: ['aws'],

  check({ urlParts, endpoint: { secrets, compression }, headerNames }) {
    if (!/^[\w-]+\/[\w-]{1,80}(\.fifo)?$/.test(urlParts.path.join('/')))
      throw new FieldError('url', `must end in an account and a queue, as in "${sqs.example}"`);
    regionOf(urlParts);
    if (!secrets.auth)
      throw new FieldError(
        'auth',
        `is needed for SQS, of type "aws": this machine's own AWS credentials are never used`,
      );
    if (compression !== 'none') throw new FieldError('compression', 'must be "none" for SQS, which carries only text');
    if (headerNames.length > MOST_ATTRIBUTES)
      throw new FieldError(
        'headers',
        `make ${headerNames.length} attributes together with Cartwire's own, and SQS takes ${MOST_ATTRIBUTES}`,
      );
    const unfit = headerNames.find((name) => !ATTRIBUTE_NAME.test(name) || secrets.headers[name]?.trim() === '');
    if (unfit)
      throw new FieldError(
        'headers',
        `"${unfit}" cannot be an SQS attribute, which needs a value, and a name of letters, digits, "-", "_" and "."`,
      );
  },

  async connect(settings, link) {
    const { SqsPublisher } = await import('./sqs.publisher.js');
    return new SqsPublisher(settings, link);
  },
};
