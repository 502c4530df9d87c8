// Between a source and the values of its form.
import { api, badInput } from '../api/client.js';
import type { SourceChange, SourceView } from '../api/types.js';
import { amountOf, type Amount } from '../parts/amounts.js';
import { changed, unlessChanged } from '../parts/edits.js';
import { recordOf, type Pair } from '../parts/inputs.js';
import { secondsIn, span } from '../parts/words.js';
import { CREDENTIALS, type CredentialType } from './platforms.js';

const CREDENTIAL_FIELDS = Object.values(CREDENTIALS).flatMap(({ fields }) => fields);

export const valuesOf = (source?: SourceView) => ({
  platform: source?.platform ?? 'magento',
  name: source?.name ?? '',
  store_id: source?.store_id ?? '',
  secret: '',
  app_name: source?.app_name ?? 'Cartwire',
  payload: source?.payload ?? 'dto',
  metadata_keys: source?.metadata_keys ?? [],
  inbox: source?.inbox ?? false,
  store_map: Object.entries(source?.store_map ?? {}).map(([view, store]): Pair => [view, store ?? '']),
  api_url: source?.api_url ?? '',
  load_url: source?.load_url ?? '',
  credentials_type: (source?.credentials_type ? 'keep' : 'none') as CredentialType | 'keep' | 'none',
  credentials: Object.fromEntries(CREDENTIAL_FIELDS.map((field) => [field, ''])),
  max_concurrency: (source?.max_concurrency ?? 4) as Amount,
  rate_limit_per_second: (source?.rate_limit_per_second ?? 20) as Amount,
  sync_interval_seconds: !source ? '15m' : source.sync_interval_seconds ? span(source.sync_interval_seconds) : '',
});
type SourceValues = ReturnType<typeof valuesOf>;

function credentialsOf({ credentials_type: type, credentials }: SourceValues): SourceChange['credentials'] {
  if (type === 'keep') return undefined;
  if (type === 'none') return null;
  const fields = CREDENTIALS[type].fields.map((field) => [field, credentials[field]]);
  return { type, ...Object.fromEntries(fields) } as SourceChange['credentials'];
}

function intervalOf(text: string): number | null {
  if (!text.trim()) return null;
  if (isNaN(secondsIn(text))) throw badInput('sync_interval_seconds', 'must be a span such as 15m or 6h');
  return secondsIn(text);
}

const fieldsOf = (values: SourceValues): SourceChange => ({
  name: values.name,
  store_id: values.store_id.trim() || undefined,
  secret: values.secret.trim() || undefined,
  app_name: values.app_name,
  payload: values.payload,
  metadata_keys: values.metadata_keys,
  inbox: values.inbox,
  store_map: recordOf('store_map', values.store_map, (store) => store || null),
  api_url: values.api_url.trim() || null,
  load_url: values.load_url.trim() || null,
  credentials: credentialsOf(values),
  max_concurrency: amountOf('max_concurrency', values.max_concurrency),
  rate_limit_per_second: amountOf('rate_limit_per_second', values.rate_limit_per_second),
  sync_interval_seconds: intervalOf(values.sync_interval_seconds),
});

/** `seen` is the source from which the form was filled. */
export const changesOf = (values: SourceValues, seen: SourceView | undefined) =>
  changed(fieldsOf(values), fieldsOf(valuesOf(seen)));

export const saveChanges = (seen: SourceView, changes: SourceChange) =>
  api.patch('/v1/sources/{id}', { id: seen.id, body: unlessChanged(changes, seen) });
