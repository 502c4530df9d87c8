import type { ShopCredentials } from '#contracts';
import type { Entity, ShopApi, SyncedKind } from '../adapter.js';
import type { ShopHttp } from '../api/shop-http.js';
import type { Fields } from '../reading/fields.js';
import { loadMany, page } from './woocommerce.lists.js';
import { missingPermissions } from './woocommerce.permissions.js';
import { phaseOf } from './woocommerce.phase.js';
import { Rest, unlessNoRoute, type Query } from './woocommerce.rest.js';
import { stateOfFulfillments } from './woocommerce.shipping.js';
import { ping, subscribe, unsubscribe } from './woocommerce.webhooks.js';

export function connect(http: ShopHttp, baseUrl: string, credentials: ShopCredentials): ShopApi {
  const rest = new Rest(http, baseUrl, credentials);
  let statuses: Fields | undefined;

  async function complete(kind: SyncedKind, entity: Entity): Promise<Entity> {
    if (kind !== 'order') return entity;
    const { fields } = entity;
    const below = (route: string, query?: Query) =>
      rest.find(`orders/${encodeURIComponent(fields.id())}/${route}`, query);
    const extras: Record<string, Fields | undefined> = {};
    if (stateOfFulfillments(fields) !== null) extras.fulfillments = await unlessNoRoute(below('fulfillments'));
    if (fields.has('refunds')) extras.refunds = await below('refunds', { per_page: '100' });
    if (fields.word('status') === 'cancelled') {
      extras.notes = await below('notes', { type: 'internal' });
      statuses ??= await unlessNoRoute(rest.find('orders/statuses'));
      extras.statuses = statuses;
    }
    const found = Object.entries(extras).filter((extra): extra is [string, Fields] => extra[1] !== undefined);
    return { ...entity, extras: Object.fromEntries(found) };
  }

  return {
    probe: async () => void (await rest.list('orders', { per_page: '1' })).map((order) => order.id()),
    complete,
    page: (kind, since, cursor) => page(rest, kind, since, cursor),
    loadMany: (kind, ids) => loadMany(rest, kind, ids),
    missingPermissions: () => missingPermissions(rest),
    subscribe: (target, options) => subscribe(rest, target, options),
    ping: (target) => ping(rest, target),
    unsubscribe: (target) => unsubscribe(rest, target),

    async load(kind, id) {
      const fields = await rest.find(`${kind}s/${encodeURIComponent(id)}`);
      if (!fields || phaseOf(kind, fields) === 'draft') return undefined;
      return phaseOf(kind, fields) === 'deleted' ? { fields, trashed: true } : complete(kind, { fields });
    },

    async resolve(part, id) {
      if (part === 'parent') return [{ kind: 'product', id }];
      const variations = (await rest.find(`products/${encodeURIComponent(id)}`))?.at('variations');
      return Object.keys(variations?.value ?? []).map((place) => ({ kind: 'product', id: variations!.id(place) }));
    },
  };
}
