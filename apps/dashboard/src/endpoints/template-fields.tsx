import { Autocomplete, SimpleGrid } from '@mantine/core';
import { useGet } from '../api/queries.js';
import type { EndpointView } from '../api/types.js';
import { Choice, CodeInput } from '../parts/inputs.js';
import type { EndpointForm } from './endpoint-values.js';
import { TemplatePreview } from './template-preview.js';

const METHODS: Record<EndpointView['method'], string> = { POST: 'POST', PUT: 'PUT', PATCH: 'PATCH' };
const CONTENT_TYPES = [
  'application/json',
  'application/xml',
  'text/csv',
  'application/x-www-form-urlencoded',
  'application/x-ndjson',
  'text/plain',
];

export function TemplateFields({ form, endpoint }: EndpointForm & { endpoint?: EndpointView }) {
  const starters = useGet('/v1/templates/starters', {}, { every: () => false }).data?.data ?? [];
  const { body } = form.values.template;
  const start = (id: string) => {
    const starter = starters.find((starter) => starter.id === id);
    if (starter) form.setFieldValue('template', starter.template);
  };
  return (
    <>
      <SimpleGrid cols={{ xs: 3 }}>
        <Choice
          label="Starter"
          description="Replaces the template."
          labels={{ '': 'Choose one…', ...Object.fromEntries(starters.map(({ id, name }) => [id, name])) }}
          value={starters.find(({ template }) => template.body === body)?.id ?? ''}
          onChange={({ target }) => start(target.value)}
        />
        <Autocomplete
          label="Content type"
          description="Values are escaped for it."
          data={CONTENT_TYPES}
          filter={({ options }) => options}
          {...form.getInputProps('template.content_type')}
        />
        <Choice label="Method" description="For HTTP." labels={METHODS} {...form.getInputProps('method')} />
      </SimpleGrid>
      <CodeInput
        label="Template"
        placeholder='{"text": "Order {{ data.object.number }}"}'
        description="Liquid over the envelope, without its withheld fields. Leave it empty to send the envelope itself."
        minRows={5}
        maxRows={24}
        {...form.getInputProps('template.body')}
      />
      {body.trim() && <TemplatePreview {...{ form, endpoint }} />}
    </>
  );
}
