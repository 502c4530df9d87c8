import { Badge } from '@mantine/core';
import { path } from '../api/client.js';
import { useList } from '../api/queries.js';
import type { CatalogueEntry } from '../api/types.js';
import { DialogButton } from '../parts/dialog.js';
import { Loaded, Page, To } from '../parts/page.js';
import { More, Table, type Column } from '../parts/table.js';
import { useRights } from '../session/session.js';
import { VersionDialog } from './version.dialog.js';

const entryLink = ({ type, schema_version }: CatalogueEntry) => path`/catalogue/${type}/${schema_version}`;

export const Origin = ({ entry }: { entry: Pick<CatalogueEntry, 'built_in'> }) =>
  entry.built_in ? <Badge color="gray">Built in</Badge> : <Badge>Custom</Badge>;

const COLUMNS: Column<CatalogueEntry>[] = [
  { name: 'Type', cell: (entry) => <To to={entryLink(entry)}>{entry.type}</To> },
  { name: 'Version', cell: (entry) => entry.schema_version },
  { name: 'Description', share: 65, cell: (entry) => entry.description },
  { name: 'Origin', cell: (entry) => <Origin entry={entry} /> },
];

export function CataloguePage() {
  const list = useList('/v1/event-types', { limit: 200 }, 60_000);
  const rows = list.rows.map((entry) => ({ ...entry, id: entryLink(entry) }));
  const add = (
    <DialogButton label="Add event type" variant="filled">
      {(onClose) => <VersionDialog onClose={onClose} />}
    </DialogButton>
  );
  return (
    <Page
      title="Catalogue"
      lead="Event types and the schemas of their data. A type that is not listed is delivered all the same."
      actions={useRights().administerAll && add}
    >
      <Loaded query={list.pages}>{() => <Table rows={rows} columns={COLUMNS} opens={entryLink} />}</Loaded>
      <More list={list} />
    </Page>
  );
}
