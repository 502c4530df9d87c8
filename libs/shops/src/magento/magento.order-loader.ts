import type { Entity } from '../adapter.js';
import type { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';
import { hasCreditMemo, hasInvoice, hasShipped } from './magento.progress.js';
import { anyOf, criteria, type Filter, type Rest } from './magento.rest.js';

/** The routes of an order's documents, and how the order shows that it has any. */
const DOCUMENTS = { invoices: hasInvoice, shipments: hasShipped, creditmemos: hasCreditMemo };
type Route = keyof typeof DOCUMENTS;
const ROUTES = Object.keys(DOCUMENTS) as Route[];

const INVOICE_FIELDS = 'items[entity_id,order_id,state,created_at,grand_total,transaction_id],total_count';

/** Adds their invoices, shipments and credit memos to orders, with one search for each of the three. */
export class OrderLoader {
  constructor(private readonly rest: Rest) {}

  async many(orders: Fields[]): Promise<Entity[]> {
    const found = await Promise.all(ROUTES.map((route) => this.documents(route, orders.filter(DOCUMENTS[route]))));
    return orders.map((fields) => {
      const extras = ROUTES.flatMap((route, at): [Route, Fields][] => {
        const own = found[at]?.filter((document) => document.text('order_id') === fields.id('entity_id'));
        return own && DOCUMENTS[route](fields)
          ? [[route, readFields(`[${own.map(({ json }) => json).join()}]`, route)]]
          : [];
      });
      return { fields, extras: Object.fromEntries(extras) };
    });
  }

  async one(order: Fields): Promise<Entity> {
    return (await this.many([order]))[0]!;
  }

  /** Undefined where they are refused. Without its shipments an order would seem to have lost its tracking. */
  private async documents(route: Route, orders: Fields[]): Promise<Fields[] | undefined> {
    if (orders.length === 0) return [];
    const search = () => this.search(route, orders);
    return route === 'shipments' ? search() : this.rest.optional(route, search);
  }

  private async search(route: Route, orders: Fields[]): Promise<Fields[]> {
    const ids = orders.map((order) => order.id('entity_id'));
    const found: Fields[] = [];
    for (let isLast = false; !isLast;) {
      const filters: Filter[] = [anyOf('order_id', ids)];
      if (found.length > 0) filters.push(['entity_id', 'gt', found.at(-1)!.id('entity_id')]);
      const query = { ...criteria(filters), ...(route === 'invoices' && { fields: INVOICE_FIELDS }) };
      const answer = await this.rest.get(route, query);
      const items = answer.list('items');
      found.push(...items);
      isLast = items.length === 0 || items.length >= (answer.number('total_count') ?? 0);
    }
    return found;
  }
}
