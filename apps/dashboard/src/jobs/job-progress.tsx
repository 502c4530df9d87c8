import { Button, Group, Paper, Progress, Text } from '@mantine/core';
import { path, request } from '../api/client.js';
import { useAction, useGet } from '../api/queries.js';
import type { JobKind, JobView, Page } from '../api/types.js';
import { IN_ROW } from '../parts/dialog.js';
import { colourOf, Status } from '../parts/status.js';
import { digits } from '../parts/words.js';
import { useRights } from '../session/session.js';

const LINGER_MS = 30_000;

export const JOB_NAMES: Record<JobKind, string> = {
  replay: 'Redelivery',
  discard: 'Discard',
  resubmit: 'Resubmission',
  erase: 'Erasure',
};
const EFFECTS: Record<JobKind, string> = {
  replay: 'queued to be sent again',
  discard: 'discarded',
  resubmit: 'resubmitted',
  erase: 'erased',
};

export function describeJob({ kind, status, total, processed, affected, error }: JobView): string {
  const effect = `${digits(affected)} ${EFFECTS[kind]}`;
  if (status === 'done' && processed === affected) return effect;
  const trouble = error ? `. Trying again after: ${error}` : '';
  return `${digits(processed)} of ${digits(Math.max(total, processed))} checked, ${effect}${trouble}`;
}

export const JobBar = ({ job: { status, processed, total } }: { job: JobView }) => (
  <Progress
    aria-label="Progress"
    w={140}
    color={colourOf(status)}
    animated={status === 'running'}
    value={status === 'done' ? 100 : Math.min(100, (100 * processed) / Math.max(total, 1))}
  />
);

export function StopJob({ job }: { job: JobView }) {
  const may = useRights();
  const stop = useAction(() => request('POST', path`/jobs/${job.id}/cancel`), 'Stopped. What was done stays done.');
  if (job.status !== 'running' || !(job.kind === 'erase' ? may.administer : may.deliver)) return null;
  return (
    <Button {...IN_ROW} loading={stop.isPending} onClick={() => stop.mutate()}>
      Stop
    </Button>
  );
}

/** The jobs that run or have just ended, whoever started them. */
export function CurrentJobs({ kinds }: { kinds: JobKind[] }) {
  const every = (page?: Page<JobView>) => (page?.data.some(({ status }) => status === 'running') ? 700 : 5000);
  const { data, dataUpdatedAt } = useGet<Page<JobView>>('/jobs', { limit: 20 }, { every });
  const isCurrent = ({ kind, finished_at }: JobView) =>
    kinds.includes(kind) && (!finished_at || Date.parse(finished_at) > dataUpdatedAt - LINGER_MS);
  return data?.data.filter(isCurrent).map((job) => (
    <Paper key={job.id} role="status" px="md" py="xs">
      <Group gap="sm">
        <Text fw={600}>{JOB_NAMES[job.kind]}</Text>
        <Status of={job.status} />
        <Text flex={1}>{describeJob(job)}</Text>
        <StopJob job={job} />
        <JobBar job={job} />
      </Group>
    </Paper>
  ));
}
