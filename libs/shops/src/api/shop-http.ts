import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { request, type Dispatcher } from 'undici';
import type { SourceOptions } from '#contracts';
import { hasStatus, ShopError } from '../faults.js';
import type { Fields } from '../reading/fields.js';
import { readNoisyJson } from './noisy-json.js';
import { gistOf, quote, type Sent } from './quote.js';

export const PAGE_SIZE = 50;
const TIMEOUT_MS = 30_000;
const ANSWER_BYTES = 16 << 20;
const LONGEST_PAUSE_MS = 60_000;
const READ_BYTES = 64 << 10;

export interface ShopRequest {
  url: string;
  /** By default POST where there is a body, and otherwise GET. */
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** A function is called when the request's turn has come, because a signature holds the time. */
  query?: Record<string, string> | (() => Record<string, string>);
  headers?: () => Record<string, string>;
  /** Sent as JSON. */
  body?: object;
}

interface Answer {
  status: number;
  headers: Dispatcher.ResponseData['headers'];
  body: Buffer;
  sent: Sent;
}

const methodOf = ({ method, body }: ShopRequest) => method ?? (body ? 'POST' : 'GET');

/** A query may hold slashes, and WooCommerce looks for some in the undecoded address. */
const encodeParameter = (text: string) => encodeURIComponent(text).replaceAll('%2F', '/');

/** The requests of one process to one shop, within that shop's limits. */
export class ShopHttp {
  private readonly limit: LimitFunction;
  private nextTurnAt = 0;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly userAgent: string,
    private readonly limits: Pick<SourceOptions, 'max_concurrency' | 'rate_limit_per_second'>,
  ) {
    this.limit = pLimit(limits.max_concurrency);
  }

  async get(given: ShopRequest): Promise<Fields> {
    return (await this.send(given)).fields;
  }

  /** Undefined for a 404. */
  find(given: ShopRequest): Promise<Fields | undefined> {
    return this.get(given).catch((error: unknown) => {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    });
  }

  async send(given: ShopRequest): Promise<{ fields: Fields; headers: Answer['headers'] }> {
    const what = `${methodOf(given)} ${new URL(given.url).pathname}`;
    const answer = await this.limit(() => this.exchange(given)).catch((error: Error) => {
      throw new ShopError(`${what} failed: ${error.message || (error as NodeJS.ErrnoException).code}`);
    });
    const { status, headers, body, sent } = answer;
    if (status === 429 || status === 503) {
      const pause = Math.min(LONGEST_PAUSE_MS, Number(headers['retry-after']) * 1000 || 0);
      this.nextTurnAt = Math.max(this.nextTurnAt, Date.now() + pause);
    }
    const fields = readNoisyJson(body);
    if (status >= 300) throw new ShopError(`${what} was answered with ${status}${explain(answer)}`, status, fields);
    if (fields) return { fields, headers };
    const start = JSON.stringify(quote(body.toString('utf8', 0, READ_BYTES), sent));
    throw new ShopError(`${what} was answered with something other than JSON, which begins ${start}`, status);
  }

  private async exchange(given: ShopRequest): Promise<Answer> {
    const { url, query = {}, headers, body } = given;
    const turn = Math.max(this.nextTurnAt, Date.now());
    this.nextTurnAt = turn + 1000 / this.limits.rate_limit_per_second;
    if (turn > Date.now()) await sleep(turn - Date.now());

    const sent = { query: typeof query === 'function' ? query() : query, headers: headers?.() ?? {}, body };
    const search = Object.entries(sent.query).map((pair) => pair.map(encodeParameter).join('='));
    const response = await request(search.length > 0 ? `${url}?${search.join('&')}` : url, {
      dispatcher: this.dispatcher,
      method: methodOf(given),
      headers: {
        accept: 'application/json',
        'user-agent': this.userAgent,
        ...(body && { 'content-type': 'application/json' }),
        ...sent.headers,
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response.body as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > ANSWER_BYTES) throw new Error(`the answer is larger than ${ANSWER_BYTES} bytes`);
      chunks.push(chunk);
    }
    return { status: response.statusCode, headers: response.headers, body: Buffer.concat(chunks), sent };
  }
}

function explain({ status, headers, body, sent }: Answer): string {
  if (status < 400) {
    const location = quote(String(headers.location ?? '').replace(/[?#].*/, ''), sent);
    return `: redirects are not followed, so give the final address.${location && ` It points to ${location}`}`;
  }
  const hint = status === 401 || status === 403 ? ': the credentials are wrong, or lack this permission.' : '';
  const said = quote(gistOf(body), sent);
  return said ? `${hint || '.'} The shop said: ${said}` : hint;
}
