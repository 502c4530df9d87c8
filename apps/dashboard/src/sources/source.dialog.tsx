import { Alert, Autocomplete, Divider, SimpleGrid, Switch, TagsInput, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api } from '../api/client.js';
import { useStoreIds } from '../api/lookups.js';
import type { SourceView } from '../api/types.js';
import { Dialog, ShownOnce, type Closable } from '../parts/dialog.js';
import { changesOrigin } from '../parts/edits.js';
import { AmountInput, Choice, PairsInput, SecretInput } from '../parts/inputs.js';
import { capitalised } from '../parts/words.js';
import { CREDENTIALS, PLATFORM_NAMES, PLATFORMS, sourceName } from './platforms.js';
import { SourceUrl } from './source-url.js';
import { changesOf, saveChanges, valuesOf } from './source-values.js';

export const SOURCE_PAYLOADS = { dto: 'The common shape', platform: "The platform's own object" };

const connected = (source: SourceView) => (
  <ShownOnce name="secret" text={source.secret ?? ''}>
    <div>
      <Text>Have the shop post its webhooks to:</Text>
      <SourceUrl source={source} />
    </div>
  </ShownOnce>
);

type Props = Closable & { source?: SourceView; onDone?: (source: SourceView) => void };

export function SourceDialog({ source: latest, ...ends }: Props) {
  const [source] = useState(latest);
  const form = useForm({
    initialValues: valuesOf(source),
    onValuesChange: ({ platform }, before) => {
      if (platform !== before.platform) form.setValues({ credentials_type: 'none', store_map: [] });
    },
  });
  const { platform, credentials_type } = form.values;
  const traits = PLATFORMS[platform];
  const credentialTypes = {
    ...(source?.credentials_type && { keep: 'Keep what is stored' }),
    none: 'None',
    ...Object.fromEntries(traits.credentials.map((type) => [type, CREDENTIALS[type].label])),
  };
  const secrets =
    credentials_type === 'keep' || credentials_type === 'none' ? [] : CREDENTIALS[credentials_type].fields;
  // Shopify signs with its app's secret, which client credentials hold already.
  const needsSecret = !source && platform === 'shopify' && credentials_type !== 'client_credentials';
  const moves = [form.values.api_url, form.values.load_url].some(
    (url) => source && changesOrigin(url, source.api_url, source.load_url),
  );
  const submit = () => {
    const changes = changesOf(form.values, source);
    return source ? saveChanges(source, changes) : api.post('/v1/sources', { body: { platform, ...changes } });
  };
  return (
    <Dialog
      title={source ? `Edit ${sourceName(source)}` : 'Add a source'}
      action={source ? 'Save' : 'Add'}
      size="xl"
      outcome={source ? undefined : connected}
      {...{ form, submit }}
      {...ends}
    >
      <SimpleGrid cols={{ xs: 2 }}>
        <Choice
          label="Platform"
          labels={PLATFORM_NAMES}
          disabled={Boolean(source)}
          data-autofocus
          {...form.getInputProps('platform')}
        />
        <TextInput label="Name" {...form.getInputProps('name')} />
        <Autocomplete label="Store" required data={useStoreIds()} limit={50} {...form.getInputProps('store_id')} />
        <SecretInput
          label="Secret"
          required={needsSecret}
          placeholder={source ? 'Keep what is stored' : needsSecret ? undefined : 'A random one'}
          description={traits.secret}
          {...form.getInputProps('secret')}
        />
        <Choice label="Payload" labels={SOURCE_PAYLOADS} {...form.getInputProps('payload')} />
        {platform === 'shopware' && (
          <TextInput label="App name" description="As in the app's manifest." {...form.getInputProps('app_name')} />
        )}
      </SimpleGrid>
      {traits.view && (
        <PairsInput
          label="Store map"
          description="Leave the store empty to drop those events. * stands for all that are not named."
          columns={[traits.view, 'Store id']}
          add={`Map a ${traits.view.toLowerCase()}`}
          {...form.getInputProps('store_map')}
        />
      )}
      <TagsInput
        label="Metadata keys"
        description="The shop's own fields of an order that are passed on, such as a pickup point."
        {...form.getInputProps('metadata_keys')}
      />
      <Switch label="Give it a Kafka inbox topic of its own" {...form.getInputProps('inbox', { type: 'checkbox' })} />
      <Divider label="The shop's API, to fill thin messages and to sync" labelPosition="left" />
      <SimpleGrid cols={{ xs: 2 }}>
        <TextInput label="Shop URL" placeholder="https://shop.example.com" {...form.getInputProps('api_url')} />
        <Choice label="Credentials" labels={credentialTypes} {...form.getInputProps('credentials_type')} />
        {secrets.map((field) => (
          <SecretInput
            key={field}
            label={capitalised(field)}
            required
            {...form.getInputProps(`credentials.${field}`)}
          />
        ))}
      </SimpleGrid>
      <TextInput
        label="Load URL"
        description="Loads thin messages in place of the API. It holds {id}, and perhaps {kind}. On the same host, *** keeps a stored value."
        {...form.getInputProps('load_url')}
      />
      {moves && credentials_type === 'keep' && (
        <Alert color="yellow" py="xs">
          The stored credentials do not go to another host, port or scheme. Enter them again, or choose None.
        </Alert>
      )}
      <SimpleGrid cols={{ xs: 3 }}>
        <AmountInput label="Requests at a time" {...form.getInputProps('max_concurrency')} />
        <AmountInput label="Requests a second" {...form.getInputProps('rate_limit_per_second')} />
        <TextInput
          label="Sync every"
          placeholder="Never"
          description="Such as 15m or 6h."
          {...form.getInputProps('sync_interval_seconds')}
        />
      </SimpleGrid>
    </Dialog>
  );
}
