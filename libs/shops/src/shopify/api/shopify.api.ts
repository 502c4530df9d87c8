import type { ShopCredentials } from '#contracts';
import type { Entity, Page, ShopApi, SyncedKind } from '../../adapter.js';
import { PAGE_SIZE, type ShopHttp } from '../../api/shop-http.js';
import { ShopError } from '../../faults.js';
import { idIn } from '../shopify.values.js';
import { GraphqlClient } from './graphql-client.js';
import { cursorAfter, loadNodes } from './nodes.js';
import { Scopes } from './scopes.js';
import { SELECTIONS, STOCKED_PRODUCT } from './selections.js';
import { subscribe, unsubscribe } from './subscriptions.js';
import { customerOf, productOf, stockOf } from './webhook-catalog.js';
import { orderOf } from './webhook-order.js';

const ENTITY_OF = { order: orderOf, product: productOf, customer: customerOf };

/** Ids are cheap to list, and a change does not move an entity within their order. */
const idsQuery = (kind: SyncedKind): string => `query ($filter: String, $after: String, $isFirst: Boolean!) {
  page: ${kind}s(first: ${PAGE_SIZE}, after: $after, query: $filter, sortKey: ID) {
    nodes { id } pageInfo { hasNextPage endCursor } }
  all: ${kind}sCount(query: $filter, limit: null) @include(if: $isFirst) { count } }`;

export function connect(http: ShopHttp, baseUrl: string, credentials: ShopCredentials): ShopApi {
  const client = new GraphqlClient(http, baseUrl, credentials);
  const scopes = new Scopes(client);

  async function load(kind: SyncedKind, id: string): Promise<Entity | undefined> {
    let partial: true | undefined;
    const onDenied = () => {
      partial = true;
    };
    const [node] = await loadNodes(client, SELECTIONS[kind], [id], { onDenied });
    if (!node && partial) throw new ShopError(`The app lacks the access scope read_${kind}s`, 403);
    return node && { ...ENTITY_OF[kind](node), partial };
  }

  async function loadMany(kind: SyncedKind, ids: string[]): Promise<Entity[]> {
    const withStock = kind === 'product' && (await scopes.has('read_inventory'));
    const nodes = await loadNodes(client, withStock ? STOCKED_PRODUCT : SELECTIONS[kind], ids, { bulk: true });
    return nodes.map(ENTITY_OF[kind]);
  }

  async function page(kind: SyncedKind, since: Date, after: string | undefined): Promise<Page> {
    const filter = `updated_at:>='${since.toISOString().replace(/\.\d+/, '')}'`;
    const data = await client.query(idsQuery(kind), { filter, after, isFirst: after === undefined }, { bulk: true });
    const listed = data.at('page');
    const ids = listed.list('nodes').flatMap((node) => idIn(node) ?? []);
    const remaining = data.at('all').number('count') ?? undefined;
    return { entities: await loadMany(kind, ids), remaining, next: cursorAfter(listed) };
  }

  return {
    probe: async () => void (await client.query('{ shop { id } }')).at('shop').id(),
    load,
    loadMany,
    page,
    mayHide: async (kind) => kind === 'order' && !(await scopes.has('read_all_orders')),
    stockOf,
    missingPermissions: () => scopes.missing(),
    subscribe: (target, { create }) => subscribe(client, target, create),
    unsubscribe: (target) => unsubscribe(client, target),
  };
}
