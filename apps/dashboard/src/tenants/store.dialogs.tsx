import { Autocomplete, TagsInput, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api } from '../api/client.js';
import { useAccountIds } from '../api/lookups.js';
import type { PortalLinkView, StorePatch, StoreView } from '../api/types.js';
import { Dialog, ShownOnce, type Closable } from '../parts/dialog.js';
import { changed, unlessChanged } from '../parts/edits.js';
import { Choice } from '../parts/inputs.js';
import { Time } from '../parts/time.js';
import { useRights } from '../session/session.js';

const valuesOf = (store?: StoreView) => ({
  id: '',
  name: store?.name ?? '',
  account_id: store?.account_id ?? '',
  partner_id: store?.partner_id ?? '',
  notify_emails: store?.notify_emails ?? [],
});

const fieldsOf = ({ name, account_id, partner_id, notify_emails }: ReturnType<typeof valuesOf>): StorePatch => ({
  name: name.trim(),
  account_id: account_id.trim() || null,
  partner_id: partner_id.trim() || null,
  notify_emails,
});

export function StoreDialog({ store: latest, onClose }: Closable & { store?: StoreView }) {
  const [store] = useState(latest);
  const accountIds = useAccountIds();
  const form = useForm({ initialValues: valuesOf(store) });
  const submit = () => {
    const changes = changed(fieldsOf(form.values), fieldsOf(valuesOf(store)));
    return store
      ? api.patch('/v1/stores/{id}', { id: store.id, body: unlessChanged(changes, store) })
      : api.post('/v1/stores', { body: { id: form.values.id, ...changes } });
  };
  return (
    <Dialog title={store ? `Edit ${store.id}` : 'Add a store'} action="Save" {...{ form, submit, onClose }}>
      {!store && (
        <TextInput
          label="Id"
          description="Events name it as store_id. It cannot be changed."
          required
          data-autofocus
          {...form.getInputProps('id')}
        />
      )}
      <TextInput label="Name" {...form.getInputProps('name')} />
      {useRights().administer && (
        <>
          <Autocomplete
            label="Account"
            description="The merchant. A new id makes the account."
            data={accountIds}
            limit={50}
            {...form.getInputProps('account_id')}
          />
          <TextInput
            label="Partner"
            description="Only for a partner's own store, which has no account."
            {...form.getInputProps('partner_id')}
          />
        </>
      )}
      <TagsInput
        label="Alert emails"
        description="For its endpoints that name none."
        {...form.getInputProps('notify_emails')}
      />
    </Dialog>
  );
}

export function PortalLinkDialog({ store, onClose }: Closable & { store: StoreView }) {
  const form = useForm({ initialValues: { lifetime: '3600' } });
  const submit = () =>
    api.post('/v1/stores/{id}/portal-links', {
      id: store.id,
      body: {
        expires_in_seconds: Number(form.values.lifetime),
      },
    });
  const outcome = ({ url, expires_at }: PortalLinkView) => (
    <ShownOnce name="link" text={url}>
      <Text c="dimmed">
        It works until <Time at={expires_at} />.
      </Text>
    </ShownOnce>
  );
  return (
    <Dialog
      title={`Portal link for ${store.name}`}
      action="Make link"
      size="lg"
      {...{ form, submit, outcome, onClose }}
    >
      <Text>Whoever has the link can manage this store's endpoints and read its events, and nothing else.</Text>
      <Choice
        label="Valid for"
        labels={{ 900: '15 minutes', 3600: 'An hour', 86_400: '24 hours' }}
        {...form.getInputProps('lifetime')}
      />
    </Dialog>
  );
}
