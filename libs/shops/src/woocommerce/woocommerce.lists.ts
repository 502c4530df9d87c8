import type { Page, SyncedKind } from '../adapter.js';
import { PAGE_SIZE } from '../api/shop-http.js';
import { ShopError } from '../faults.js';
import type { Fields } from '../reading/fields.js';
import { phaseOf } from './woocommerce.phase.js';
import { unlessNoRoute, type Query, type Rest } from './woocommerce.rest.js';

const VARIATIONS = 'variations:';
const BY_ID = { orderby: 'id', order: 'asc' };

/**
 * Only a search makes the list of products hold variations, and this one has no word that counts, so it matches all.
 * The variations' own route will not do: it gives them another name and description than their webhooks do.
 */
const WITH_VARIATIONS = { search_fields: 'name', search: '0 0' };

/** Webhooks are also sent for users who buy under another role, such as a subscriber or a wholesaler. */
const ANY_OF: Record<SyncedKind, Query> = { order: {}, product: WITH_VARIATIONS, customer: { role: 'all' } };

const STAFF = ['administrator', 'shop_manager', 'editor', 'author', 'contributor'];

const live = (kind: SyncedKind, found: Fields[]) =>
  found.filter((fields) => phaseOf(kind, fields) === 'live').map((fields) => ({ fields }));

export async function loadMany(rest: Rest, kind: SyncedKind, ids: string[]) {
  const found: Fields[] = [];
  for (let start = 0; start < ids.length; start += PAGE_SIZE) {
    const include = ids.slice(start, start + PAGE_SIZE).join();
    found.push(...(await rest.list(`${kind}s`, { ...ANY_OF[kind], ...BY_ID, include, per_page: String(PAGE_SIZE) })));
  }
  // The lists leave out a status that a plugin hides from searches, and older versions all variations.
  const listed = new Set(found.map((entity) => entity.id()));
  for (const id of ids.filter((id) => !listed.has(id))) {
    const entity = await rest.find(`${kind}s/${encodeURIComponent(id)}`);
    if (entity) found.push(entity);
  }
  return live(kind, found);
}

/** The API pages only by offset. The cursor also holds the last id, to notice entities that have left the list. */
async function pageOf(rest: Rest, path: string, filter: Query, cursor = '0/0') {
  const [passed = 0, lastId = 0] = cursor.split('/').map(Number);
  const query = { ...filter, ...BY_ID, per_page: String(PAGE_SIZE) };
  const isPassed = (entity: Fields) => Number(entity.id()) <= lastId;

  // A page starts with an entity that the last one had. If it does not, the list has shrunk: start further back.
  for (let offset = Math.max(0, passed - 1); ; offset = Math.max(0, offset - PAGE_SIZE + 1)) {
    const { fields, headers } = await rest.send(path, { ...query, offset: String(offset) });
    const found = fields.list();
    if (offset > 0 && !(found[0] && isPassed(found[0]))) continue;
    const fresh = found.filter((entity) => !isPassed(entity));
    const total = Number(headers['x-wp-total']);
    const reached = offset + found.length;
    // A short page need not be the last: WooCommerce counts the entities that it cannot show, and a host may cap pages.
    // One with nothing fresh still leads on, unless it ends with the entity that it starts with.
    const isStuck = fresh.length === 0 && found.length <= 1;
    const isLast = Number.isNaN(total)
      ? found.length < PAGE_SIZE
      : reached >= total || (isStuck && offset + PAGE_SIZE >= total);
    if (isStuck && !isLast)
      throw new ShopError(`The shop counts ${total} ${path}, but lists none after the first ${reached}`, 200);
    return {
      fresh,
      remaining: Number.isNaN(total) ? undefined : total - reached + fresh.length,
      next: isLast ? undefined : `${reached}/${Math.max(lastId, Number(found.at(-1)!.id()))}`,
    };
  }
}

/** Older versions have no list of all variations, so their parents name them. The cursor adds the last that was given. */
async function variationsByParent(rest: Rest, filter: Query, cursor: string) {
  const [passed, lastId, lastVariation = 0] = cursor.split('/').map(Number);
  const parents = { ...filter, type: 'variable', _fields: 'id,variations' };
  const { fresh, next } = await pageOf(rest, 'products', parents, cursor);
  const left = fresh
    .flatMap((parent) => parent.list('variations').map(({ value }) => Number(value)))
    .filter((id) => id > lastVariation)
    .sort((one, other) => one - other);
  const ids = left.slice(0, PAGE_SIZE).map(String);
  return { ids, remaining: undefined, next: left.length > PAGE_SIZE ? `${passed}/${lastId}/${ids.at(-1)}` : next };
}

async function variationIds(rest: Rest, filter: Query, cursor: string) {
  const listed = await unlessNoRoute(pageOf(rest, 'variations', { ...filter, _fields: 'id' }, cursor));
  return listed ? { ...listed, ids: listed.fresh.map((one) => one.id()) } : variationsByParent(rest, filter, cursor);
}

/** The variations follow the products, under a cursor with a prefix. */
export async function page(rest: Rest, kind: SyncedKind, since: Date, cursor: string | undefined): Promise<Page> {
  // `modified_after` leaves its own second out. Customers cannot be filtered by time at all.
  const after = new Date(since.getTime() - 1000).toISOString().slice(0, 19);
  const filter: Query = kind === 'customer' ? ANY_OF.customer : { modified_after: after, dates_are_gmt: 'true' };

  if (cursor?.startsWith(VARIATIONS)) {
    const { ids, remaining, next } = await variationIds(rest, filter, cursor.slice(VARIATIONS.length));
    return { entities: await loadMany(rest, kind, ids), remaining, next: next && VARIATIONS + next };
  }
  const { fresh, remaining, next } = await pageOf(rest, `${kind}s`, filter, cursor);
  const wanted = fresh.filter((one) => kind !== 'customer' || !STAFF.includes(one.word('role') ?? ''));
  return {
    entities: live(kind, wanted),
    remaining,
    next: next ?? (kind === 'product' ? `${VARIATIONS}0/0` : undefined),
  };
}
