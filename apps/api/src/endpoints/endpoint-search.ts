import type { SelectQueryBuilder } from 'typeorm';
import { withoutPathSecrets } from '#webhook';
import type { Caller } from '../access/caller.js';
import type { EndpointRow } from '../storage/entities.js';

/** A search matches only what its caller is shown. Otherwise a viewer could guess a URL's secret letter by letter. */
export async function idsMatching(
  endpoints: SelectQueryBuilder<EndpointRow>,
  caller: Caller,
  search: string,
): Promise<string[]> {
  const rows = await endpoints
    .select('row.id', 'id')
    .addSelect('row.url', 'url')
    .addSelect(`row.options ->> 'uid'`, 'uid')
    .addSelect(`row.options ->> 'description'`, 'description')
    .getRawMany<{ id: string; url: string; uid: string | null; description: string | null }>();
  const textOf = ({ id, uid, url, description }: (typeof rows)[number]) =>
    [id, uid, caller.role === 'viewer' ? withoutPathSecrets(url) : url, description].filter(Boolean).join(' ');
  return rows.filter((row) => textOf(row).toLowerCase().includes(search.toLowerCase())).map(({ id }) => id);
}
