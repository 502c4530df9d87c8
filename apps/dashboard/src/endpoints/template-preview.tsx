import { SimpleGrid, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../api/client.js';
import { useGet } from '../api/queries.js';
import type { EndpointView, EventView } from '../api/types.js';
import { CodeView } from '../parts/code-view.js';
import { Choice } from '../parts/inputs.js';
import { Fault } from '../parts/page.js';
import { describeScope, scopeOf } from '../parts/scope.js';
import { contentOf, type EndpointForm, type EndpointValues } from './endpoint-values.js';

const PAUSE_MS = 250;
const EXAMPLE = 'example';

const labelOf = ({ type, order_number, entity_id, store_id }: EventView) =>
  `${type} ${order_number ?? entity_id} (${store_id})`;

/** What a search finds, or else the newest events of the kind that the endpoint takes. */
function useEvents(
  { event_types, store_ids, account_ids, partner_id }: EndpointValues,
  search: string,
  endpointId?: string,
) {
  // The log has no filter for a partner.
  const scope = store_ids[0]
    ? { store_id: store_ids[0] }
    : account_ids[0]
      ? { account_id: account_ids[0] }
      : { endpoint_id: partner_id && endpointId };
  const { data, isPending } = useGet(
    '/v1/events',
    { order: 'desc', limit: 20, ...(search ? { q: search } : { type: event_types[0], ...scope }) },
    { every: () => false },
  );
  return { events: data?.data.filter(({ erased_at }) => !erased_at) ?? [], isPending };
}

/** The body that the form's values, saved or not, give for a logged event. */
export function TemplatePreview({ form, endpoint }: EndpointForm & { endpoint?: EndpointView }) {
  const [values] = useDebouncedValue(form.values, PAUSE_MS);
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed.trim(), PAUSE_MS);
  // The stored endpoint would refuse an event of a store that has only just been added to the form.
  const id = endpoint && describeScope(endpoint) === describeScope(scopeOf(values)) ? endpoint.id : undefined;
  const { events, isPending } = useEvents(values, search, id);
  const [picked, setPicked] = useState('');
  const choices = [...events.map(({ id }) => id), EXAMPLE];
  const chosen = choices.includes(picked) ? picked : choices[0]!;

  const { template, payload, platform_object, schema_versions, withheld_fields } = values;
  const sample =
    chosen === EXAMPLE ? { type: values.event_types.find((type) => !type.includes('*')) } : { event_id: chosen };
  const { data, error } = useQuery({
    queryKey: ['preview', id, sample, template, payload, platform_object, schema_versions, withheld_fields],
    queryFn() {
      const body = { ...contentOf(values), ...sample };
      return id ? api.post('/v1/endpoints/{id}/preview', { id, body }) : api.post('/v1/templates/preview', { body });
    },
    enabled: !isPending,
    placeholderData: keepPreviousData,
    refetchInterval: false,
    gcTime: 0,
  });
  return (
    <>
      <SimpleGrid cols={{ xs: 2 }}>
        <Choice
          label="Preview with"
          labels={{
            ...Object.fromEntries(events.map((event) => [event.id, labelOf(event)])),
            [EXAMPLE]: "The catalogue's example",
          }}
          value={chosen}
          onChange={({ target }) => setPicked(target.value)}
        />
        <TextInput
          label="Find another event"
          placeholder="Order number, email or id"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          // Enter would save the form.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      </SimpleGrid>
      <Fault>{error?.message ?? (data?.error && `This event would be held: ${data.error}`)}</Fault>
      {!error && typeof data?.body === 'string' && <CodeView label="Preview" text={data.body} />}
    </>
  );
}
