import { Badge, Paper, SimpleGrid, Stack, Text } from '@mantine/core';
import { useNavigate, useParams } from 'react-router';
import { api } from '../api/client.js';
import { useCatalogue } from '../api/lookups.js';
import { CodeView } from '../parts/code-view.js';
import { Dialog, DialogButton } from '../parts/dialog.js';
import { Loaded, Page } from '../parts/page.js';
import { useRights } from '../session/session.js';
import { Origin } from './catalogue.page.js';
import { VersionDialog } from './version.dialog.js';
import { useWrittenEntry, type WrittenEntry } from './written-entry.js';

function Actions({ entry }: { entry: WrittenEntry }) {
  const navigate = useNavigate();
  const leave = () => void navigate('/catalogue');
  const hasNewer = useCatalogue().some(
    (other) => other.type === entry.type && other.schema_version > entry.schema_version,
  );
  if (hasNewer) return null;
  return (
    <>
      {!entry.built_in && (
        <DialogButton label="Withdraw">
          {(onClose) => (
            <Dialog
              title="Withdraw this version?"
              action="Withdraw"
              danger
              submit={() =>
                api.delete('/v1/event-types/{type}/versions/{version}', {
                  type: entry.type,
                  version: entry.schema_version,
                })
              }
              onDone={leave}
              onClose={onClose}
            >
              <Text>
                Its schema is removed from the catalogue. That is refused while an endpoint pins it, or the log has
                events in it.
              </Text>
            </Dialog>
          )}
        </DialogButton>
      )}
      <DialogButton label="Add next version">
        {(onClose) => <VersionDialog after={entry} onDone={leave} onClose={onClose} />}
      </DialogButton>
    </>
  );
}

export function EventTypePage() {
  const { type = '', version = '' } = useParams();
  const query = useWrittenEntry(type, version);
  const entry = query.data;
  const may = useRights();
  const badges = entry && (
    <>
      <Badge color="gray">Version {version}</Badge>
      <Origin entry={entry} />
    </>
  );
  return (
    <Page
      title={type}
      parent={['Catalogue', '/catalogue']}
      lead={entry?.description}
      badge={badges}
      actions={entry && may.administerAll && <Actions entry={entry} />}
    >
      <Loaded query={query}>
        {({ schema, example, downgrade }) => (
          <Paper p="md">
            <SimpleGrid cols={{ md: example === undefined && !downgrade ? 1 : 2 }}>
              <CodeView label="JSON Schema of data" text={schema} />
              <Stack>
                {example !== undefined && <CodeView label="Example" text={example} />}
                {downgrade && <CodeView label="Steps down to the version before" text={JSON.stringify(downgrade)} />}
              </Stack>
            </SimpleGrid>
          </Paper>
        )}
      </Loaded>
    </Page>
  );
}
