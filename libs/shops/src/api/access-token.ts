import type { ShopCredentials } from '#contracts';
import { hasStatus } from '../faults.js';
import type { ShopHttp } from './shop-http.js';

const MARGIN_MS = 30_000;

/** A stored token, or one from OAuth's client credentials grant that is renewed as needed. */
export class AccessToken {
  private grant: { token: Promise<string>; until: number } | undefined;

  constructor(
    private readonly http: ShopHttp,
    private readonly url: string,
    private readonly credentials: ShopCredentials,
  ) {}

  /** A shop may withdraw a token before its time, so a request that is answered with 401 gets a new one, once. */
  async use<Answer>(request: (token: string) => Promise<Answer>): Promise<Answer> {
    if (this.credentials.type === 'bearer') return request(this.credentials.token);
    const current = this.current();
    const token = await current;
    try {
      return await request(token);
    } catch (error) {
      if (!hasStatus(error, 401)) throw error;
      if (this.grant?.token === current) this.grant = undefined;
      return request(await this.current());
    }
  }

  private current(): Promise<string> {
    if (this.grant && Date.now() < this.grant.until) return this.grant.token;
    const { type, ...client } = this.credentials;
    const grant = {
      until: Infinity,
      token: this.http.get({ url: this.url, body: { grant_type: type, ...client } }).then((answer) => {
        grant.until = Date.now() + (answer.number('expires_in') ?? 0) * 1000 - MARGIN_MS;
        return answer.text('access_token') ?? answer.missing('access_token');
      }),
    };
    grant.token.catch(() => {
      grant.until = 0;
    });
    this.grant = grant;
    return grant.token;
  }
}
