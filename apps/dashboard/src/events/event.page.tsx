import { Alert, Anchor, Badge, Grid, Stack, Text } from '@mantine/core';
import { useParams } from 'react-router';
import { useGet, useList } from '../api/queries.js';
import type { EventDetail } from '../api/types.js';
import { EndpointLabel } from '../endpoints/endpoint-name.js';
import { CodeView } from '../parts/code-view.js';
import { Copyable } from '../parts/copy.js';
import { Facts, Loaded, Page, Panel, To } from '../parts/page.js';
import { More } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { capitalised } from '../parts/words.js';
import { useRights } from '../session/session.js';
import { EventDeliveries } from './event-deliveries.js';
import { storyOf } from './story-link.js';

const SIBLINGS = 8;

function Unmatched({ eventId }: { eventId: string }) {
  const list = useList('/v1/events/{id}/matches', { id: eventId }, 60_000);
  const unmatched = list.rows.filter(({ matched }) => !matched);
  if (unmatched.length === 0 && !list.pages.hasNextPage && !list.pages.error) return null;
  return (
    <Panel title="Endpoints that did not match">
      <Loaded query={list.pages}>
        {() =>
          unmatched.map(({ endpoint_id, url, reason }) => (
            <div key={endpoint_id}>
              <To to={`/endpoints/${endpoint_id}`}>
                <EndpointLabel id={endpoint_id} url={url} />
              </To>
              <Text c="dimmed">{reason?.replace(/^(the|its?) /, capitalised)}</Text>
            </div>
          ))
        }
      </Loaded>
      <More list={list} />
    </Panel>
  );
}

/** The other events of the same order, product or customer. */
function Siblings({ event }: { event: EventDetail }) {
  const events = useGet('/v1/events/{id}/story', { id: event.id, limit: SIBLINGS }).data;
  if (!events || events.data.length < 2) return null;
  return (
    <Panel title="Events of this entity" actions={<To to={storyOf(event)}>Whole story</To>}>
      <Stack gap={6}>
        {events.data
          .toSorted((a, b) => a.accepted_at.localeCompare(b.accepted_at))
          .map((other, index) => (
            <Text key={index} display="flex" style={{ justifyContent: 'space-between' }}>
              {other.id === event.id ? <b>{other.type}</b> : <To to={`/events/${other.id}`}>{other.type}</To>}
              <Time at={other.created_at} />
            </Text>
          ))}
      </Stack>
    </Panel>
  );
}

function Details({ event }: { event: EventDetail }) {
  const { source_id, trace_id, trace_url } = event;
  const may = useRights();
  return (
    <Panel title="Event">
      <Facts
        rows={{
          Id: <Copyable text={event.id} name="event id" />,
          Order: event.order_number,
          Entity: <To to={storyOf(event)}>{event.entity_id}</To>,
          Store: event.store_id,
          Account: event.account_id,
          Source: source_id && may.browse && <To to={`/sources/${source_id}`}>{source_id}</To>,
          Created: <Time at={event.created_at} />,
          Accepted: <Time at={event.accepted_at} />,
          Trace: trace_url ? (
            <Anchor href={trace_url} target="_blank" rel="noreferrer" className="mono">
              {trace_id}
            </Anchor>
          ) : (
            <Copyable text={trace_id} name="trace id" />
          ),
        }}
      />
      {event.erased_at && (
        <Alert color="gray" py="xs">
          Its data was erased on <Time at={event.erased_at} />, and it is never sent again.
        </Alert>
      )}
      <CodeView label="Body" text={event.body} />
    </Panel>
  );
}

export function EventPage() {
  const every = (event?: EventDetail) => (event ? 30_000 : 2000);
  const query = useGet('/v1/events/{id}', { id: useParams().id! }, { every });
  return (
    <Page
      title={query.data?.type ?? 'Event'}
      parent={['Events', '/events']}
      badge={query.data?.masked && <Badge color="gray">Personal data is masked</Badge>}
    >
      <Loaded query={query}>
        {(event) => (
          <Grid gap="lg">
            <Grid.Col span={{ md: 7 }} miw={0}>
              <Stack>
                <EventDeliveries event={event} />
                <Unmatched eventId={event.id} />
              </Stack>
            </Grid.Col>
            <Grid.Col span={{ md: 5 }} miw={0}>
              <Stack>
                <Details event={event} />
                <Siblings event={event} />
              </Stack>
            </Grid.Col>
          </Grid>
        )}
      </Loaded>
    </Page>
  );
}
