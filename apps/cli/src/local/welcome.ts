import type { Stack } from './stack.js';

/** Where things are, and a first event to send. `token` is the token, or shell text that gives it. */
export const welcome = ({ apiUrl, ingestUrl, config }: Stack, token: string): string => `\
  Dashboard and API  ${apiUrl}
  Ingest             ${ingestUrl}/ingest/events
  Kafka              ${config.kafkaBrokers?.join()}, topic ${config.topicPrefix}.inbox
  Admin token        ${token}

Send your own event:

  curl ${ingestUrl}/ingest/events \\
    -H "Authorization: Bearer ${token}" -H 'Content-Type: application/json' \\
    -d '{"type":"order.placed","data":{"object":{"id":"1001","total":"49.90"}}}'`;
