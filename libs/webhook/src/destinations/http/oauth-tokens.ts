import { z } from 'zod';
import type { EndpointAuth, EndpointTls } from '#contracts';
import { LocalFault } from '../../egress/local-fault.js';
import { basicAuth } from '../../egress/target.js';
import { poolTargetOf, type ConnectionPool } from './connection-pool.js';
import { openingOf } from './request-writer.js';

type Credentials = Extract<EndpointAuth, { type: 'oauth2' }>;

const ANSWER_BYTES = 64 * 1024;
/** The share of its lifetime for which a token is used. */
const USABLE = 0.9;

const grant = z.object({
  access_token: z.string().regex(/^[ -~]+$/),
  expires_in: z.coerce.number().positive().catch(3600),
});
/** Only the codes of RFC 6749 are repeated: any other text from a token server may hold a credential. */
const ERROR_CODE = /\b(invalid_(request|client|grant|scope)|unauthorized_client|unsupported_grant_type)\b/;

function readGrant(text: string): z.infer<typeof grant> {
  try {
    return grant.parse(JSON.parse(text.trim()));
  } catch {
    throw new Error('OAuth2 token request: the answer is not JSON with an access_token');
  }
}

/** One endpoint's access token, by the client credentials grant. Concurrent sends share one request for it. */
export class OAuthTokens {
  private current: { token: string; until: number } | undefined;
  private asking: Promise<string> | undefined;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly credentials: Credentials,
    private readonly options: { tls: EndpointTls | null; timeoutMs: number; userAgent: string },
  ) {}

  get cached(): string | undefined {
    return this.current && Date.now() < this.current.until ? this.current.token : undefined;
  }

  /** A token other than the one that the receiver has refused. Asking for it counts towards the send's deadline. */
  async get(startedAt: number, refused?: string): Promise<string> {
    const { cached } = this;
    if (cached && cached !== refused) return cached;
    this.current = undefined;
    this.asking ??= this.ask(startedAt).finally(() => {
      this.asking = undefined;
    });
    return this.asking;
  }

  private async ask(startedAt: number): Promise<string> {
    const { token_url, client_id, client_secret, client_auth, scope, audience } = this.credentials;
    const { tls, timeoutMs, userAgent } = this.options;
    const form = new URLSearchParams({
      grant_type: 'client_credentials',
      ...(scope && { scope }),
      ...(audience && { audience }),
      ...(client_auth === 'body' && { client_id, client_secret }),
    });
    const headers = Object.entries({
      'content-type': 'application/x-www-form-urlencoded',
      accept: 'application/json',
      'user-agent': userAgent,
      ...(client_auth === 'basic' && {
        authorization: basicAuth(encodeURIComponent(client_id), encodeURIComponent(client_secret)),
      }),
    }).flat();

    const url = new URL(token_url);
    const answer = await this.pool.post(poolTargetOf(url, tls), {
      opening: openingOf('POST', url, headers),
      headers: [],
      body: Buffer.from(form.toString()),
      startedAt,
      timeoutMs,
      answerBytes: ANSWER_BYTES,
    });
    const { error, status_code, response = '' } = answer;
    if (error) throw new (answer.local_fault ? LocalFault : Error)(`OAuth2 token request: ${error}`);
    if (status_code! >= 300)
      throw new Error(`OAuth2 token request: answered ${status_code} ${ERROR_CODE.exec(response)?.[0] ?? ''}`.trim());

    const { access_token, expires_in } = readGrant(response);
    this.current = { token: access_token, until: Date.now() + expires_in * 1000 * USABLE };
    return access_token;
  }
}
