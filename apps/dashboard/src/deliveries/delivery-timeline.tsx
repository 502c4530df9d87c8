import { Group, Stack, Text, Timeline } from '@mantine/core';
import type { AttemptView, DeliveryDetail } from '../api/types.js';
import { CodeView } from '../parts/code-view.js';
import { Fault, Mono } from '../parts/page.js';
import { colourOf } from '../parts/status.js';
import { RelativeTime, Time } from '../parts/time.js';
import { capitalised, milliseconds } from '../parts/words.js';
import { explain } from './reasons.js';

export function Exchange({ attempt }: { attempt: AttemptView }) {
  const { url, batch_size, request_body, response, response_truncated } = attempt;
  return (
    <Stack gap="xs">
      {url && <Mono>{url}</Mono>}
      {batch_size !== null && <Text c="dimmed">Sent in a batch of {batch_size}.</Text>}
      {request_body !== null && <CodeView label="Request body" text={request_body} />}
      {response ? (
        <CodeView label={response_truncated ? 'Response (its start)' : 'Response'} text={response} />
      ) : (
        <Text c="dimmed">No response body is stored.</Text>
      )}
    </Stack>
  );
}

export const describeAttempt = ({ status_code, latency_ms }: AttemptView): string =>
  `${status_code ?? 'no answer'} after ${milliseconds(latency_ms)}`;

/** What keeps Cartwire from sending a delivery. Otherwise `error` is that of its last attempt. */
export const ownFaultOf = ({ status, error, attempts }: DeliveryDetail): string | null =>
  status === 'held' && error !== attempts.at(-1)?.error ? error : null;

const Heading = ({ text, at }: { text: string; at: string }) => (
  <Group justify="space-between" gap="xs">
    <Text fw={600} lh={1}>
      {text}
    </Text>
    <Text size="xs" c="dimmed" lh={1}>
      <Time at={at} />
    </Text>
  </Group>
);

const dot = (colour: string) => ({
  itemBullet: { border: 0, background: `var(--mantine-color-${colour}-6)` },
  itemBody: { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)' },
});

export function DeliveryTimeline({ delivery }: { delivery: DeliveryDetail }) {
  const { accepted_at, timeline, attempts, status, next_attempt_at } = delivery;
  return (
    <Timeline bulletSize={12} lineWidth={2} styles={{ item: { marginTop: 0, paddingBottom: 18 } }}>
      <Timeline.Item styles={dot('gray')} title={<Heading text="Event accepted" at={accepted_at} />} />
      {timeline.map((step, index) => {
        const attempt = attempts.find(({ number }) => number === step.attempt_number);
        const text = attempt ? `Attempt ${attempt.number}: ${describeAttempt(attempt)}` : capitalised(step.status);
        return (
          <Timeline.Item key={index} styles={dot(colourOf(step.status))} title={<Heading text={text} at={step.at} />}>
            <Text>{attempt?.error}</Text>
            <Text c="dimmed">{explain(step.reason)}</Text>
            {index === timeline.length - 1 && <Fault>{ownFaultOf(delivery)}</Fault>}
            {attempt && (
              <details open={attempt === attempts.at(-1) && status !== 'delivered'}>
                <summary style={{ marginBlock: 2 }}>Request and response</summary>
                <Exchange attempt={attempt} />
              </details>
            )}
          </Timeline.Item>
        );
      })}
      {status === 'retrying' && next_attempt_at && (
        <Timeline.Item styles={dot('blue')} title={<Heading text="Next retry" at={next_attempt_at} />}>
          <Text c="dimmed">
            Due <RelativeTime at={next_attempt_at} />
          </Text>
        </Timeline.Item>
      )}
    </Timeline>
  );
}
