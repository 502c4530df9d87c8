import { Box, Button, Group, Paper, Progress, Text } from '@mantine/core';
import { api } from '../api/client.js';
import { onServerClock } from '../api/clock.js';
import { useAction, useGet } from '../api/queries.js';
import type { JobKind, JobView } from '../api/types.js';
import { IN_ROW } from '../parts/dialog.js';
import { colourOf, Status } from '../parts/status.js';
import { digits } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { Purpose } from './purpose.js';

const LINGER_MS = 30_000;

export const JOB_NAMES: Record<JobKind, string> = {
  replay: 'Redelivery',
  discard: 'Discard',
  resubmit: 'Resubmission',
  dismiss: 'Dismissal',
  erase: 'Erasure',
  backfill: 'Backfill',
};
const EFFECTS: Record<JobKind, string> = {
  replay: 'queued to be sent again',
  discard: 'discarded',
  resubmit: 'resubmitted',
  dismiss: 'dismissed',
  erase: 'erased',
  backfill: 'queued to be sent',
};

export function describeJob({
  kind,
  status,
  purpose,
  total,
  processed,
  affected,
  rejected_again,
  overtaken,
  error,
}: JobView): string {
  const again = rejected_again > 0 ? `, ${digits(rejected_again)} of them rejected again` : '';
  const late =
    overtaken > 0
      ? `, ${digits(overtaken)} ${purpose.include_overtaken ? 'of them' : 'left out as'} older than what the endpoint has got`
      : '';
  const effect = `${digits(affected)} ${purpose.dry_run ? 'would be sent' : EFFECTS[kind]}${again}${late}`;
  if (status === 'done' && kind === 'backfill') return effect;
  if (status === 'done' && kind !== 'erase') {
    const passed = Math.max(total, purpose.selected ?? 0) - affected;
    return passed > 0 ? `${effect}, ${digits(passed)} left alone: already dealt with, or not fit for it` : effect;
  }
  if (status === 'done' && processed === affected) return effect;
  const trouble = error ? `. Trying again after: ${error}` : '';
  return `${digits(processed)} of ${digits(Math.max(total, processed))} checked, ${effect}${trouble}`;
}

/** A resubmission that ingest has turned down is no success. */
export const outcomeOf = ({ status, rejected_again }: JobView): string =>
  status === 'done' && rejected_again > 0 ? 'rejected_again' : status;

export const JobBar = ({ job }: { job: JobView }) => (
  <Progress
    aria-label="Progress"
    w={140}
    color={colourOf(outcomeOf(job))}
    animated={job.status === 'running'}
    value={job.status === 'done' ? 100 : Math.min(100, (100 * job.processed) / Math.max(job.total, 1))}
  />
);

export function StopJob({ job }: { job: JobView }) {
  const may = useRights();
  const stop = useAction(() => api.post('/v1/jobs/{id}/cancel', { id: job.id }), 'Stopped. What was done stays done.');
  if (job.status !== 'running' || job.kind === 'erase' || !may.deliver) return null;
  return (
    <Button {...IN_ROW} loading={stop.isPending} onClick={() => stop.mutate()}>
      Stop
    </Button>
  );
}

/** The jobs that run or have just ended, whoever started them. */
export function CurrentJobs({ kinds, endpointId }: { kinds: JobKind[]; endpointId?: string }) {
  const every = (page?: { data: JobView[] }) => (page?.data.some(({ status }) => status === 'running') ? 700 : 5000);
  const { data, dataUpdatedAt } = useGet('/v1/jobs', { limit: 20, endpoint_id: endpointId }, { every });
  const isCurrent = ({ kind, purpose, finished_at }: JobView) =>
    kinds.includes(kind) &&
    !purpose.dry_run &&
    (!finished_at || Date.parse(finished_at) > onServerClock(dataUpdatedAt) - LINGER_MS);
  return data?.data.filter(isCurrent).map((job) => (
    <Paper key={job.id} role="status" px="md" py="xs">
      <Group gap="sm">
        <Text fw={600}>{JOB_NAMES[job.kind]}</Text>
        <Status of={outcomeOf(job)} />
        <Box flex="1 1 12rem">
          <Text>{describeJob(job)}</Text>
          <Text size="xs" c="dimmed">
            <Purpose job={job} />
          </Text>
        </Box>
        <StopJob job={job} />
        <JobBar job={job} />
      </Group>
    </Paper>
  ));
}
