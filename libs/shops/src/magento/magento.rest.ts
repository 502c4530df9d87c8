import { LRUCache } from 'lru-cache';
import type { ShopCredentials } from '#contracts';
import { authorization } from '../api/authorization.js';
import { PAGE_SIZE, type ShopHttp } from '../api/shop-http.js';
import { hasStatus } from '../faults.js';
import type { Fields } from '../reading/fields.js';

export type Filter = [field: string, condition: string, value: string];
type Query = Record<string, string>;

/** How long a route that was refused is left alone. A permission that is granted later takes effect after this. */
const REFUSAL_MS = 60_000;

export function criteria(filters: Filter[], pageSize = PAGE_SIZE): Query {
  const query: Query = {
    'searchCriteria[pageSize]': String(pageSize),
    'searchCriteria[sortOrders][0][field]': 'entity_id',
    'searchCriteria[sortOrders][0][direction]': 'ASC',
  };
  filters.forEach(([field, condition, value], group) => {
    const filter = `searchCriteria[filter_groups][${group}][filters][0]`;
    query[`${filter}[field]`] = field;
    query[`${filter}[condition_type]`] = condition;
    query[`${filter}[value]`] = value;
  });
  return query;
}

export const anyOf = (field: string, ids: string[]): Filter => [field, ids.length === 1 ? 'eq' : 'in', ids.join()];

/** One segment of a path, with all but RFC 3986's unreserved characters escaped. */
export const segment = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Laminas unescapes `$ % & + , / : ; = @` in a path, then escapes each `%` that starts no escape. */
const normalised = (url: string): string =>
  url.replace(/%(2[456BCF]|3[ABD]|40)/g, decodeURIComponent).replace(/%(?![\dA-F]{2})/gi, '%25');

/** Signed requests to one shop's REST API. */
export class Rest {
  /** The store view that the address names. */
  readonly storeCode: string;
  private readonly root: string;
  private readonly refused = new LRUCache<string, true>({ max: 20, ttl: REFUSAL_MS });
  /** Up to 2.4.7, Magento checks a signature against the path as Laminas normalises it. Since 2.4.8 it takes it as sent. */
  private signsAsSent = false;

  constructor(
    private readonly http: ShopHttp,
    baseUrl: string,
    private readonly credentials: ShopCredentials,
  ) {
    const named = /\/rest(?:\/(\w+))?\/V1$/.exec(baseUrl);
    this.root = named ? baseUrl : `${baseUrl.replace(/\/rest$/, '')}/rest/V1`;
    this.storeCode = named?.[1] ?? 'default';
  }

  async get(path: string, query: Query = {}): Promise<Fields> {
    const url = `${this.root}/${path}`;
    const send = (asSent: boolean) =>
      this.http.get({
        url,
        query,
        headers: () => authorization(this.credentials, asSent ? url : normalised(url), query),
      });
    const asSent = this.signsAsSent;
    try {
      return await send(asSent);
    } catch (error) {
      if (!hasStatus(error, 401) || this.credentials.type !== 'oauth1' || normalised(url) === url) throw error;
      const answer = await send(!asSent);
      this.signsAsSent = !asSent;
      return answer;
    }
  }

  /** Undefined where the answer has one of these statuses. */
  async find(path: string, statuses = [404], query?: Query): Promise<Fields | undefined> {
    try {
      return await this.get(path, query);
    } catch (error) {
      if (hasStatus(error, ...statuses)) return undefined;
      throw error;
    }
  }

  /** Undefined where the integration lacks the permission, or the shop the module. */
  async optional<Answer>(route: string, ask: () => Promise<Answer>): Promise<Answer | undefined> {
    if (this.refused.has(route)) return undefined;
    try {
      return await ask();
    } catch (error) {
      if (!hasStatus(error, 401, 403, 404)) throw error;
      this.refused.set(route, true);
      return undefined;
    }
  }
}
