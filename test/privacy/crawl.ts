import { readFileSync } from 'node:fs';
import { clientOf } from '../api/client.js';
import type { Installation } from '../rig/index.js';
import type { Random } from './markers.js';

const { paths } = JSON.parse(readFileSync(new URL('../../docs/openapi.json', import.meta.url), 'utf8'));
const READ_ROUTES = Object.keys(paths).filter((path) => paths[path].get);
const SAMPLE = 20;

/** Addresses for every route that reads: each list, and a sample of the things that the admin finds in the lists. */
export async function addressesIn(cw: Installation, { pick }: Random): Promise<string[]> {
  const addresses = new Set<string>();
  const lists = new Map<string, Record<string, string>[]>();
  async function fill(path: string): Promise<void> {
    const [, list, name, rest] = /^([^{]*)\/\{(\w+)\}(.*)$/.exec(path) ?? [];
    if (!list) return void addresses.add(path);
    if (name === 'version') return fill(`${list}/1${rest}`);
    if (!lists.has(list))
      lists.set(
        list,
        list.endsWith('types')
          ? [{ type: 'order.placed' }]
          : await clientOf(cw)
              .all(`${list}?limit=200`)
              .catch(() => []),
      );
    const items = lists.get(list);
    for (const item of items.length > SAMPLE ? Array.from({ length: SAMPLE }, () => pick(items)) : items)
      await fill(`${list}/${encodeURIComponent(item[name] ?? item.id)}${rest}`);
  }
  for (const path of READ_ROUTES) await fill(path);
  return [...addresses];
}

/** What a caller is answered at each address, refusals and all pages of a list included. */
export async function crawl(cw: Installation, token: string, addresses: string[]): Promise<Map<string, string>> {
  const answers = new Map<string, string>();
  for (const address of addresses) {
    const isPaged = paths[address]?.get.parameters?.some(({ name }) => name === 'cursor');
    let [text, cursor] = ['', ''];
    do {
      const reply = await cw.api('GET', isPaged ? `${address}?limit=200&cursor=${cursor}` : address, undefined, token);
      expect([address, reply.status]).not.toEqual([address, 500]);
      text += reply.text + atob(reply.body?.value_base64 ?? '');
      cursor = isPaged && reply.body.next_cursor;
    } while (cursor);
    answers.set(address, text);
  }
  return answers;
}

/** Where a marker shows, with the text around it. */
export const finds = (answers: Map<string, string>, marker: RegExp): string[] =>
  [...answers].flatMap(([address, text]) => {
    const at = text.search(marker);
    return at < 0 ? [] : `${address}: ${text.slice(Math.max(0, at - 80), at + 20)}`;
  });

/** SQL: a row as text, without its encrypted secrets. Those show nothing, and now and then spell a short mark by chance. */
const READABLE_ROW = String.raw`regexp_replace(t::text, '\mv1(\.[\w-]+){4}', '', 'g')`;

/** The tables in which some row holds a mark. */
export async function tablesWith(cw: Installation, mark: string): Promise<string[]> {
  const tables = await cw.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  const inBytes = Buffer.from(mark.slice(1)).toString('hex');
  const rows = await cw.sql(
    tables
      .map(({ tablename }) => `SELECT '${tablename}' AS name FROM ONLY ${tablename} t WHERE ${READABLE_ROW} ~* $1`)
      .join(' UNION '),
    [`${mark}|(5a|7a)${inBytes}`],
  );
  return rows.map(({ name }) => name);
}
