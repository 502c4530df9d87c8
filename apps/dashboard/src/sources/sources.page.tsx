import { Button } from '@mantine/core';
import { Link, useNavigate } from 'react-router';
import { useList } from '../api/queries.js';
import type { SourceView } from '../api/types.js';
import { DialogButton } from '../parts/dialog.js';
import { Empty, Page, To } from '../parts/page.js';
import { ListTable, type Column } from '../parts/table.js';
import { RelativeTime } from '../parts/time.js';
import { digits } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { HealthBadge } from './health.js';
import { PLATFORMS, sourceName } from './platforms.js';
import { SourceDialog } from './source.dialog.js';

const pageOf = ({ id }: SourceView) => `/sources/${id}`;

const COLUMNS: Column<SourceView>[] = [
  { name: 'Source', share: 30, cell: (source) => <To to={pageOf(source)}>{sourceName(source)}</To> },
  { name: 'Health', cell: ({ health }) => <HealthBadge health={health} /> },
  { name: 'Platform', cell: ({ platform }) => PLATFORMS[platform].name },
  { name: 'Store', cell: ({ store_id }) => store_id },
  {
    name: 'Last event',
    cell: ({ activity: { accepted } }) => (accepted.last_at ? <RelativeTime at={accepted.last_at} /> : 'None yet'),
  },
  { name: 'Accepted', right: true, cell: ({ activity }) => digits(activity.accepted.count) },
  { name: 'Rejected', right: true, cell: ({ activity }) => digits(activity.rejected.count) },
  { name: 'Bad signatures', right: true, cell: ({ activity }) => digits(activity.failed_checks.count) },
];

export function SourcesPage() {
  const navigate = useNavigate();
  const add = (
    <>
      <DialogButton label="Add by hand">
        {(onClose) => <SourceDialog onClose={onClose} onDone={(source) => void navigate(pageOf(source))} />}
      </DialogButton>
      <Button component={Link} to="/sources/connect">
        Connect a shop
      </Button>
    </>
  );
  return (
    <Page
      title="Sources"
      lead="Shops that send their own webhooks to Cartwire."
      actions={useRights().administer && add}
    >
      <ListTable
        list={useList('/v1/sources')}
        columns={COLUMNS}
        opens={pageOf}
        empty={
          <Empty title="No shop is connected">
            A source checks the webhooks of Magento, Shopware, WooCommerce or Shopify, and turns them into events of one
            common shape.
          </Empty>
        }
      />
    </Page>
  );
}
