import { path, settle } from '../api/client.js';
import { useList } from '../api/queries.js';
import type { RejectedView } from '../api/types.js';
import { CurrentJobs } from '../jobs/job-progress.js';
import { Opener } from '../parts/dialog.js';
import { boundsOf, ChoiceFilter, FilterBar, PeriodFilter, TextFilter, useFilters } from '../parts/filters.js';
import { Empty, Page, To } from '../parts/page.js';
import { useSelection } from '../parts/selection.js';
import { Status } from '../parts/status.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { counted } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { ResubmitDialog } from './resubmit.dialog.js';

const pageOf = ({ id }: RejectedView) => path`/rejected/${id}`;

const COLUMNS: Column<RejectedView>[] = [
  { name: 'Status', cell: (record) => <Status of={record.status} /> },
  { name: 'Code', cell: (record) => <To to={pageOf(record)}>{record.code}</To> },
  { name: 'Reason', share: 55, cell: (record) => record.reason },
  { name: 'Store', cell: (record) => record.store_id },
  { name: 'Rejected', right: true, cell: (record) => <Time at={record.rejected_at} /> },
];

const STATUSES = { open: 'Open', resubmitted: 'Resubmitted', erased: 'Erased', all: 'All' };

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
  const list = useList<RejectedView>('/rejected', { ...filter, status: status === 'all' ? undefined : status }, 3000);
  const selection = useSelection(list.rows);
  const { ids } = selection;
  const seen = (field: keyof typeof plain) => [...new Set(list.rows.flatMap((record) => record[field] ?? []))];
  const mayResubmit = useRights().operate && status === 'open';
  const resubmit = (
    <Opener
      label={ids.length > 0 ? `Resubmit ${ids.length} selected` : 'Resubmit all'}
      variant="filled"
      disabled={list.rows.length === 0}
    >
      {(onClose) => (
        <ResubmitDialog
          title={`Resubmit ${ids.length > 0 ? counted(ids.length, 'record') : 'all records that match the filters'}?`}
          url="/rejected/resubmit"
          which={ids.length > 0 ? { ids } : settle(filter)}
          onDone={selection.clear}
          onClose={onClose}
        />
      )}
    </Opener>
  );
  return (
    <Page
      title="Rejected"
      lead="Records that could not become events. They are kept, and can be resubmitted."
      actions={mayResubmit && resubmit}
    >
      <FilterBar filters={filters}>
        <ChoiceFilter label="Status" labels={STATUSES} {...filters.bind('status')} />
        <PeriodFilter bind={filters.bind} />
        <TextFilter label="Code" suggestions={seen('code')} {...filters.bind('code')} />
        <TextFilter label="Store" suggestions={seen('store_id')} {...filters.bind('store_id')} />
        <TextFilter label="Source" suggestions={seen('source_id')} w={180} {...filters.bind('source_id')} />
      </FilterBar>
      <CurrentJobs kinds={['resubmit']} />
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
