import { withQuery } from '../api/client.js';
import { useList } from '../api/queries.js';
import type { ChangeView } from '../api/types.js';
import { FilterBar, TextFilter, useFilters } from '../parts/filters.js';
import { Empty, Mono, Page, To } from '../parts/page.js';
import { ListTable, type Column } from '../parts/table.js';
import { Time } from '../parts/time.js';

function SetFields({ change: { fields } }: { change: ChangeView }) {
  const lines = Object.entries(fields).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  const all = <div style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{lines.join('\n')}</div>;
  if (lines.length < 2) return all;
  return (
    <details>
      <summary className="clip" style={{ width: 'auto' }}>
        {Object.keys(fields).join(', ')}
      </summary>
      {all}
    </details>
  );
}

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
    cell: (change) => <SetFields change={change} />,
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
        list={useList('/v1/changes', filters.values)}
        columns={COLUMNS}
        empty={<Empty title="No changes are recorded" />}
      />
    </Page>
  );
}
