import { Autocomplete, Button, Group, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api, ApiError, badInput } from '../../api/client.js';
import { useStoreIds } from '../../api/lookups.js';
import type { Platform, SourceChange, SourceView } from '../../api/types.js';
import { useSubmit } from '../../parts/dialog.js';
import { changesOrigin } from '../../parts/edits.js';
import { Choice, SecretInput } from '../../parts/inputs.js';
import { Fault } from '../../parts/page.js';
import { capitalised } from '../../parts/words.js';
import { CREDENTIALS, PLATFORM_NAMES, PLATFORMS } from '../platforms.js';
import { changesOf, saveChanges, valuesOf } from '../source-values.js';

interface Props {
  source: SourceView | undefined;
  onSaved: (source: SourceView) => void;
}

const withoutSlash = (url: string | null) => url?.trim().replace(/\/+$/, '');

/** A second source for the same shop and store would tell every order twice, so one that exists gets the keys. */
async function addShop(platform: Platform, fields: SourceChange, isFirstTry = true): Promise<SourceView> {
  if (!fields.api_url) throw badInput('api_url', "must be the shop's address");
  const { data } = await api.get('/v1/sources', { query: { api_url: fields.api_url } });
  const known = data.find((one) => one.platform === platform && (fields.store_id ?? one.store_id) === one.store_id);
  if (!known)
    return api.post('/v1/sources', { body: { platform, ...fields } }).catch((error: unknown) => {
      // Somebody else has just made it.
      if (isFirstTry && error instanceof ApiError && error.status === 409) return addShop(platform, fields, false);
      throw error;
    });
  // The shop may have been given under another address, such as one with http.
  const isMoved = withoutSlash(fields.api_url) !== withoutSlash(known.api_url);
  const body = { api_url: isMoved ? fields.api_url : undefined, credentials: fields.credentials ?? undefined };
  return isMoved || body.credentials ? api.patch('/v1/sources/{id}', { id: known.id, body }) : known;
}

function ShopForm({ source: latest, onSaved }: Props) {
  const [source] = useState(latest);
  const initialValues = valuesOf(source);
  const form = useForm({ initialValues });
  const { platform } = form.values;
  const { keys, credentials } = PLATFORMS[platform];
  const fields = keys ? CREDENTIALS[credentials[0]!].fields : [];
  // Stored keys do not go to another host.
  const needsKeys =
    keys !== undefined &&
    (!source?.credentials_type || changesOrigin(form.values.api_url, source.api_url, source.load_url));
  const { mutation, onSubmit } = useSubmit(async () => {
    const hasKeys = fields.some((field) => form.values.credentials[field]);
    const credentials_type = hasKeys ? credentials[0]! : initialValues.credentials_type;
    const changes = changesOf({ ...form.values, credentials_type }, source);
    onSaved(await (source ? saveChanges(source, changes) : addShop(platform, changes)));
  }, form);
  return (
    <form onSubmit={onSubmit}>
      <Stack>
        <SimpleGrid cols={{ xs: 2 }}>
          <Choice
            label="Platform"
            labels={PLATFORM_NAMES}
            disabled={Boolean(source)}
            {...form.getInputProps('platform')}
          />
          <Autocomplete
            label="Store"
            placeholder="default"
            data={useStoreIds()}
            limit={50}
            {...form.getInputProps('store_id')}
          />
        </SimpleGrid>
        <TextInput
          label="Shop URL"
          required
          placeholder={platform === 'shopify' ? 'https://example.myshopify.com' : 'https://shop.example.com'}
          {...form.getInputProps('api_url')}
        />
        <Text c="dimmed">
          {keys ?? "No keys are needed. The shop hands them over when you install Cartwire's app."}
        </Text>
        {keys && (
          <SimpleGrid cols={{ xs: 2 }}>
            {fields.map((field) => (
              <SecretInput
                key={field}
                label={capitalised(field)}
                required={needsKeys}
                placeholder={needsKeys ? undefined : 'Keep what is stored'}
                {...form.getInputProps(`credentials.${field}`)}
              />
            ))}
          </SimpleGrid>
        )}
        <Fault>{mutation.error?.message}</Fault>
        <Button type="submit" mr="auto" loading={mutation.isPending}>
          Continue
        </Button>
      </Stack>
    </form>
  );
}

export function ShopStep({ source, onSaved }: Props) {
  const [isEditing, setEditing] = useState(false);
  const finish = (saved: SourceView) => {
    setEditing(false);
    onSaved(saved);
  };
  if (!source || isEditing) return <ShopForm source={source} onSaved={finish} />;
  return (
    <Group justify="space-between">
      <Text>
        {PLATFORMS[source.platform].name} at {source.api_url ?? 'no address yet'}, for the store {source.store_id}.
      </Text>
      <Button variant="default" size="xs" onClick={() => setEditing(true)}>
        Change
      </Button>
    </Group>
  );
}
