import { SimpleGrid, TagsInput, TextInput } from '@mantine/core';
import { useAccountIds, useStoreIds } from '../api/lookups.js';
import type { Scope } from '../api/types.js';
import type { Inputs } from './inputs.js';

export function describeScope({ store_ids, account_ids, partner_id }: Scope): string {
  const parts = [...(store_ids ?? []), ...(account_ids ?? []).map((id) => `account ${id}`)];
  return [...parts, ...(partner_id ? [`partner ${partner_id}`] : [])].join(', ') || 'All stores';
}

export const scopeValues = (scope?: Scope) => ({
  store_ids: scope?.store_ids ?? [],
  account_ids: scope?.account_ids ?? [],
  partner_id: scope?.partner_id ?? '',
});

export const scopeOf = ({ store_ids, account_ids, partner_id }: ReturnType<typeof scopeValues>): Scope => ({
  store_ids: store_ids.length > 0 ? store_ids : null,
  account_ids: account_ids.length > 0 ? account_ids : null,
  partner_id: partner_id.trim() || null,
});

export const ScopeFields = ({ form }: { form: Inputs }) => (
  <>
    <TagsInput
      label="Stores"
      description="With no store, account or partner, it covers all that your own key covers."
      data={useStoreIds()}
      limit={50}
      {...form.getInputProps('store_ids')}
    />
    <SimpleGrid cols={{ xs: 2 }}>
      <TagsInput label="Accounts" data={useAccountIds()} limit={50} {...form.getInputProps('account_ids')} />
      <TextInput
        label="Partner"
        description="Covers its accounts, later ones too."
        {...form.getInputProps('partner_id')}
      />
    </SimpleGrid>
  </>
);
