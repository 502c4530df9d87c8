import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api, withQuery } from '../api/client.js';
import { useList } from '../api/queries.js';
import type { AccountPatch, AccountView } from '../api/types.js';
import { Dialog, IN_ROW, DialogButton, type Closable } from '../parts/dialog.js';
import { changed, unlessChanged } from '../parts/edits.js';
import { Empty, Mono, Page, To } from '../parts/page.js';
import { ListTable } from '../parts/table.js';
import { Time } from '../parts/time.js';
import { useRights } from '../session/session.js';

const valuesOf = (account?: AccountView) => ({
  id: '',
  name: account?.name ?? '',
  partner_id: account?.partner_id ?? '',
});

const fieldsOf = ({ name, partner_id }: ReturnType<typeof valuesOf>): AccountPatch => ({
  name: name.trim(),
  partner_id: partner_id.trim() || null,
});

function AccountDialog({ account: latest, onClose }: Closable & { account?: AccountView }) {
  const [account] = useState(latest);
  const form = useForm({ initialValues: valuesOf(account) });
  const submit = () => {
    const changes = changed(fieldsOf(form.values), fieldsOf(valuesOf(account)));
    return account
      ? api.patch('/v1/accounts/{id}', { id: account.id, body: unlessChanged(changes, account) })
      : api.post('/v1/accounts', { body: { id: form.values.id, ...changes } });
  };
  return (
    <Dialog title={account ? `Edit ${account.id}` : 'Add an account'} action="Save" {...{ form, submit, onClose }}>
      {!account && (
        <TextInput
          label="Id"
          description="Its events carry it as account_id."
          required
          data-autofocus
          {...form.getInputProps('id')}
        />
      )}
      <TextInput label="Name" {...form.getInputProps('name')} />
      <TextInput
        label="Partner"
        description="That partner's keys and endpoints then cover this account."
        {...form.getInputProps('partner_id')}
      />
    </Dialog>
  );
}

export function AccountsPage() {
  const may = useRights();
  const add = (
    <DialogButton label="Add account" variant="filled">
      {(onClose) => <AccountDialog onClose={onClose} />}
    </DialogButton>
  );
  const edit = (account: AccountView) => (
    <DialogButton label="Edit" {...IN_ROW}>
      {(onClose) => <AccountDialog account={account} onClose={onClose} />}
    </DialogButton>
  );
  return (
    <Page title="Accounts" lead="An account is one merchant, with one or more stores." actions={may.administer && add}>
      <ListTable
        list={useList('/v1/accounts')}
        columns={[
          { name: 'Account', cell: ({ id, name }) => <To to={withQuery('/stores', { account_id: id })}>{name}</To> },
          { name: 'Id', cell: ({ id }) => <Mono>{id}</Mono> },
          { name: 'Partner', cell: ({ partner_id }) => partner_id },
          { name: 'Created', cell: ({ created_at }) => <Time at={created_at} /> },
          may.administer && { name: '', right: true, cell: edit },
        ]}
        empty={<Empty title="No accounts">You need them only to run Cartwire for several merchants.</Empty>}
      />
    </Page>
  );
}
