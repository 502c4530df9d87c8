import type { ShopCredentials } from '#contracts';
import { AccessToken } from '../api/access-token.js';
import type { ShopHttp } from '../api/shop-http.js';
import { hasStatus } from '../faults.js';
import type { Fields } from '../reading/fields.js';

/** After this long a refused request is tried again, so that an updated app's permissions come into use. */
const REFUSAL_MS = 60_000;

/** Requests to one shop's Admin API, under a token that is renewed as needed. */
export class Session {
  private readonly token: AccessToken;
  private readonly refusedUntil = new Map<unknown, number>();

  constructor(
    private readonly http: ShopHttp,
    private readonly root: string,
    credentials: ShopCredentials,
  ) {
    this.token = new AccessToken(http, `${root}/oauth/token`, credentials);
  }

  post(path: string, body: object): Promise<Fields> {
    return this.token.use((token) => {
      // With inheritance, a variant has its parent's name and price where it has none of its own.
      const headers = { authorization: `Bearer ${token}`, 'sw-inheritance': '1' };
      return this.http.get({ url: `${this.root}/${path}`, headers: () => headers, body });
    });
  }

  /** Undefined where the app lacks a permission for the request. `key` stands for all that need the same ones. */
  async ifPermitted<Answer>(key: unknown, request: () => Promise<Answer>): Promise<Answer | undefined> {
    if (Date.now() < (this.refusedUntil.get(key) ?? 0)) return undefined;
    try {
      return await request();
    } catch (error) {
      // A gateway that lets only some paths through may answer 404 for the others.
      if (!hasStatus(error, 403, 404)) throw error;
      // A shop that refuses everything for a while says nothing about one permission, so this must succeed.
      await this.post('search/order', { limit: 1 });
      this.refusedUntil.set(key, Date.now() + REFUSAL_MS);
      return undefined;
    }
  }
}
