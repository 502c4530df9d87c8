import { Text } from '@mantine/core';
import { Mono } from '../parts/page.js';

/** By how the URL begins: its shape, and what else the destination needs. */
const HINTS: Record<string, [shape: string, needs: string]> = {
  kafka: [
    'kafkas://host:9092/topic?mechanism=scram-sha-512',
    'Under Authentication, Basic credentials are the SASL user and password.',
  ],
  amqp: [
    'amqps://host/vhost?queue=name',
    'Or ?exchange=name&routing_key=key. Under Authentication, give Basic credentials.',
  ],
  sqs: ['sqs://sqs.eu-central-1.amazonaws.com/account/queue', 'Under Authentication, give an AWS access key.'],
  sftp: [
    'sftp://host/folder?host_key=SHA256:…',
    "The server's owner knows the key's fingerprint. Under Authentication, give an SSH key or Basic credentials.",
  ],
};

export function DestinationHint({ url }: { url: string }) {
  const typed = url.trim().toLowerCase();
  const hint = Object.entries(HINTS).find(([start]) => typed.startsWith(start))?.[1];
  if (typed && !hint) return null;
  return (
    <Text size="xs" c="dimmed" mt={-10}>
      {hint ? (
        <>
          <Mono>{hint[0]}</Mono> {hint[1]}
        </>
      ) : (
        'A webhook, or a queue or folder: kafkas://, amqps://, sqs:// or sftp://.'
      )}
    </Text>
  );
}
