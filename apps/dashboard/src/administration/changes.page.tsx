import { withQuery } from '../api/client.js';
import { useList } from '../api/queries.js';
import type { ChangeView } from '../api/types.js';
import { FilterBar, TextFilter, useFilters } from '../parts/filters.js';
import { Empty, Mono, Page, To } from '../parts/page.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';

const describe = ({ fields }: ChangeView) =>
  Object.entries(fields)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(' · ');

const COLUMNS: Column<ChangeView>[] = [
  { name: 'When', cell: ({ at }) => <Time at={at} /> },
  { name: 'Who', cell: ({ actor }) => actor },
  { name: 'From', cell: ({ address }) => address },
  { name: 'Action', cell: ({ action }) => <Mono>{action}</Mono> },
  {
    name: 'Target',
    cell: ({ target_id }) => target_id && <To to={withQuery('/changes', { target_id })}>{target_id}</To>,
  },
  {
    name: 'What was set',
    share: 40,
    cell: (change) => <div style={{ whiteSpace: 'normal', overflowWrap: 'anywhere' }}>{describe(change)}</div>,
  },
];

export function ChangesPage() {
  const filters = useFilters({ target_id: '' });
  return (
    <Page title="Changes" lead="Who changed what, by the dashboard, the command line or the API.">
      <FilterBar filters={filters}>
        <TextFilter label="Target id" w={240} {...filters.bind('target_id')} />
      </FilterBar>
      <ListTable
        list={useList<ChangeView>('/changes', filters.values)}
        columns={COLUMNS}
        empty={<Empty title="No changes are recorded" />}
      />
    </Page>
  );
}
