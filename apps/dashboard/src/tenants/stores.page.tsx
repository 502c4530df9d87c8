import { Group } from '@mantine/core';
import { api, withQuery } from '../api/client.js';
import { useList } from '../api/queries.js';
import type { StoreView } from '../api/types.js';
import { IN_ROW, DialogButton } from '../parts/dialog.js';
import { FilterBar, TextFilter, useFilters } from '../parts/filters.js';
import { Empty, Mono, Page, To } from '../parts/page.js';
import { Status } from '../parts/status.js';
import { SwitchButton } from '../parts/switch-button.js';
import { ListTable } from '../parts/table.js';
import { useAccountIds } from '../api/lookups.js';
import { useRights } from '../session/session.js';
import { PortalLinkDialog, StoreDialog } from './store.dialogs.js';

function Actions({ store }: { store: StoreView }) {
  const paused = !store.paused;
  const done = paused ? "Paused. The store's deliveries are held." : 'Resumed.';
  const act = () => api.patch('/v1/stores/{id}', { id: store.id, body: { paused } });
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <DialogButton label="Portal link" {...IN_ROW}>
        {(onClose) => <PortalLinkDialog store={store} onClose={onClose} />}
      </DialogButton>
      <SwitchButton {...IN_ROW} {...{ act, done }}>
        {paused ? 'Pause' : 'Resume'}
      </SwitchButton>
      <DialogButton label="Edit" {...IN_ROW}>
        {(onClose) => <StoreDialog store={store} onClose={onClose} />}
      </DialogButton>
    </Group>
  );
}

export function StoresPage() {
  const may = useRights();
  const filters = useFilters({ account_id: '' });
  const add = (
    <DialogButton label="Add store" variant="filled">
      {(onClose) => <StoreDialog onClose={onClose} />}
    </DialogButton>
  );
  return (
    <Page
      title="Stores"
      lead="Every event belongs to one store. Keys and endpoints can be limited to some."
      actions={may.administer && add}
    >
      <FilterBar filters={filters}>
        <TextFilter label="Account" suggestions={useAccountIds()} {...filters.bind('account_id')} />
      </FilterBar>
      <ListTable
        list={useList('/v1/stores', filters.values)}
        columns={[
          { name: 'Store', cell: ({ id, name }) => <To to={withQuery('/events', { store_id: id })}>{name}</To> },
          { name: 'Id', cell: ({ id }) => <Mono>{id}</Mono> },
          { name: 'Status', cell: ({ paused }) => <Status of={paused ? 'paused' : 'active'} /> },
          { name: 'Account', cell: ({ account_id }) => account_id },
          { name: 'Partner', cell: ({ partner_id }) => partner_id },
          { name: 'Alerts go to', share: 22, cell: ({ notify_emails }) => notify_emails.join(', ') },
          may.operate && { name: '', right: true, cell: (store) => <Actions store={store} /> },
        ]}
        empty={<Empty title="No stores match" />}
      />
    </Page>
  );
}
