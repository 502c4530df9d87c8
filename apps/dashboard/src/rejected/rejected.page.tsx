import { path } from '../api/client.js';
import { useList } from '../api/queries.js';
import type { RejectedView } from '../api/types.js';
import { CurrentJobs } from '../jobs/job-progress.js';
import { boundsOf, ChoiceFilter, FilterBar, PeriodFilter, TextFilter, useFilters } from '../parts/filters.js';
import { Empty, Page, To } from '../parts/page.js';
import { useSelection } from '../parts/selection.js';
import { Status } from '../parts/status.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { useRights } from '../session/session.js';
import { BulkActions } from './bulk-actions.js';
import { stateOf } from './resubmit.dialog.js';

const pageOf = ({ id }: RejectedView) => path`/rejected/${id}`;

const COLUMNS: Column<RejectedView>[] = [
  { name: 'Status', cell: (record) => <Status of={stateOf(record)} /> },
  { name: 'Code', cell: (record) => <To to={pageOf(record)}>{record.code}</To> },
  { name: 'Reason', share: 55, cell: (record) => record.reason },
  { name: 'Store', cell: (record) => record.store_id },
  { name: 'Rejected', right: true, cell: (record) => <Time at={record.rejected_at} /> },
];

const STATUSES = { open: 'Open', resubmitted: 'Resubmitted', dismissed: 'Dismissed', erased: 'Erased', all: 'All' };

export function RejectedPage() {
  const filters = useFilters({
    status: 'open',
    period: 'all',
    from: '',
    to: '',
    code: '',
    store_id: '',
    source_id: '',
  });
  const { status, period, from, to, ...plain } = filters.values;
  const filter = { ...plain, ...boundsOf({ period, from, to }) };
  const list = useList('/v1/rejected', { ...filter, status: status === 'all' ? undefined : status }, 3000);
  const selection = useSelection(list.rows, filters.values);
  const seen = (field: keyof typeof plain) => [...new Set(list.rows.flatMap((record) => record[field] ?? []))];
  const mayResubmit = useRights().operate && status === 'open';
  return (
    <Page
      title="Rejected"
      lead="Records that could not become events. Mend the cause and resubmit them, or dismiss them."
      actions={mayResubmit && <BulkActions filter={filter} selection={selection} />}
    >
      <FilterBar filters={filters}>
        <ChoiceFilter label="Status" labels={STATUSES} {...filters.bind('status')} />
        <PeriodFilter bind={filters.bind} />
        <TextFilter label="Code" suggestions={seen('code')} {...filters.bind('code')} />
        <TextFilter label="Store" suggestions={seen('store_id')} {...filters.bind('store_id')} />
        <TextFilter label="Source" suggestions={seen('source_id')} w={180} {...filters.bind('source_id')} />
      </FilterBar>
      <CurrentJobs kinds={['resubmit', 'dismiss']} />
      <ListTable
        list={list}
        columns={COLUMNS}
        opens={pageOf}
        selection={mayResubmit && selection}
        empty={
          <Empty title={filters.isNarrowed ? 'No records match' : 'Nothing is waiting'}>
            A record comes here when it is not JSON, lacks a field or names a store that does not exist.
          </Empty>
        }
      />
    </Page>
  );
}
