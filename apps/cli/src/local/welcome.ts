import { join } from 'node:path';
import { KCAT_FILE } from './kafka-login.js';
import type { Stack } from './stack.js';

const loginLine = ({ dir, hasOwnKafka }: Stack): string =>
  hasOwnKafka ? `\n  Kafka's login      kcat -F '${join(dir, 'kafka', KCAT_FILE)}'` : '';

/** Where things are, and a first event to send. `token` is the token, or shell text that gives it. */
export const welcome = (stack: Stack, token: string): string => {
  const { apiUrl, ingestUrl, config } = stack;
  return `\
  Dashboard and API  ${apiUrl}
  Ingest             ${ingestUrl}/ingest/events
  Kafka              ${config.kafkaBrokers?.join()}, topic ${config.topicPrefix}.inbox${loginLine(stack)}
  Admin token        ${token}

Send your own event:

  curl ${ingestUrl}/ingest/events \\
    -H "Authorization: Bearer ${token}" -H 'Content-Type: application/json' \\
    -d '{"type":"order.placed","data":{"object":{"id":"1001","total":"49.90"}}}'`;
};
