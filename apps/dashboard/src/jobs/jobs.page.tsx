import { useList } from '../api/queries.js';
import type { JobView } from '../api/types.js';
import { Empty, Page } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { describeJob, JOB_NAMES, JobBar, outcomeOf, StopJob } from './job-progress.js';
import { Purpose } from './purpose.js';

const COLUMNS: Column<JobView>[] = [
  { name: 'Job', cell: (job) => JOB_NAMES[job.kind] },
  { name: 'For', share: 30, wraps: true, cell: (job) => <Purpose job={job} /> },
  { name: 'Status', cell: (job) => <Status of={outcomeOf(job)} /> },
  { name: 'Progress', cell: (job) => <JobBar job={job} /> },
  { name: 'Outcome', share: 30, wraps: true, cell: describeJob },
  { name: 'By', cell: (job) => job.actor },
  { name: 'Started', cell: (job) => <Time at={job.created_at} /> },
  { name: '', right: true, cell: (job) => <StopJob job={job} /> },
];

export const JobsPage = () => (
  <Page title="Jobs" lead="Work on many records at once. It goes on after you close the page.">
    <ListTable
      list={useList('/v1/jobs', {}, 2000)}
      columns={COLUMNS}
      empty={<Empty title="No jobs yet">Redelivering, discarding, resubmitting or erasing in bulk starts one.</Empty>}
    />
  </Page>
);
