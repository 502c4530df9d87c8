import createFetchClient from 'openapi-fetch';
import { ApiError, type Problem } from './api-error.js';
import { parseJson, stringifyJson } from './json.js';
import type { CallArguments, CallOptions, Item, ListPath, Method, Path, Reply } from './operations.js';

const TIMEOUT_MS = 60_000;
const PAGE_ITEMS = 200;

export interface ClientOptions {
  /** The address of the API, without `/v1`. */
  url: string;
  /** A key. Without one, a browser sends its sign-in cookie. */
  token?: string;
  headers?: Record<string, string>;
  /** For each request that has no `signal` of its own. By default a minute. */
  timeoutMs?: number;
  fetch?: (request: Request) => Promise<Response>;
}

type AnyCall = CallOptions & { query?: object; body?: unknown };
type AnyRequest = (
  method: Method,
  path: string,
  options: object,
) => Promise<{ data?: ArrayBuffer; error?: unknown; response: Response }>;

const typeOf = ({ headers }: Response) => headers.get('content-type') ?? '';

/** White space around an id comes from pasting it. */
function segmentOf(id: unknown): string {
  const segment = String(id).trim();
  // A URL drops such a segment, so the discard of the delivery "." would become the discard of all.
  if (/^\.{0,2}$/.test(segment)) throw new ApiError(`Nothing has the id "${segment}"`, 404);
  return segment;
}

/** Calls Cartwire's API. Each method gives the reply, or throws an {@link ApiError}. */
export class Client {
  readonly url: string;
  private readonly request: AnyRequest;
  private readonly timeoutMs: number;

  constructor({ url, token, headers, timeoutMs = TIMEOUT_MS, fetch }: ClientOptions) {
    this.url = url.replace(/(\/v1)?\/*$/, '');
    this.timeoutMs = timeoutMs;
    this.request = createFetchClient({
      baseUrl: this.url,
      headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
      bodySerializer: (body: unknown) => (typeof body === 'string' ? body : stringifyJson(body)),
      // A redirect would turn a POST into a GET, whose answer would pass for that of the POST.
      redirect: 'manual',
      ...(fetch && { fetch }),
    }).request as unknown as AnyRequest;
  }

  get<P extends Path<'get'>>(path: P, ...[call]: CallArguments<'get', P>): Promise<Reply<'get', P>> {
    return this.json('get', path, call);
  }

  post<P extends Path<'post'>>(path: P, ...[call]: CallArguments<'post', P>): Promise<Reply<'post', P>> {
    return this.json('post', path, call);
  }

  patch<P extends Path<'patch'>>(path: P, ...[call]: CallArguments<'patch', P>): Promise<Reply<'patch', P>> {
    return this.json('patch', path, call);
  }

  delete<P extends Path<'delete'>>(path: P, ...[call]: CallArguments<'delete', P>): Promise<Reply<'delete', P>> {
    return this.json('delete', path, call);
  }

  /** Every item of a list, page after page. */
  async *all<P extends ListPath>(path: P, ...[given]: CallArguments<'get', P>): AsyncGenerator<Item<P>> {
    const call: AnyCall = given ?? {};
    let next = {};
    for (;;) {
      const query = { limit: PAGE_ITEMS, ...call.query, ...next };
      const page = await this.json<{ data: Item<P>[]; next_cursor: string | null; has_more?: boolean }>('get', path, {
        ...call,
        query,
      });
      yield* page.data;
      if (page.next_cursor === null || page.has_more === false) return;
      next = { cursor: page.next_cursor };
    }
  }

  /** The reply to a GET as it was written, in which `19.90` is still `19.90`. */
  text<P extends Path<'get'>>(path: P, ...[call]: CallArguments<'get', P>): Promise<string> {
    return this.jsonText('get', path, call);
  }

  /** The reply to a GET that is a file. */
  async bytes<P extends Path<'get'>>(path: P, ...[call]: CallArguments<'get', P>): Promise<Uint8Array> {
    return (await this.exchange('get', path, call)).bytes;
  }

  protected async json<Parsed>(method: Method, path: string, call?: AnyCall): Promise<Parsed> {
    const text = await this.jsonText(method, path, call);
    return (text === '' ? undefined : parseJson(text)) as Parsed;
  }

  protected async jsonText(method: Method, path: string, call?: AnyCall): Promise<string> {
    const { response, bytes } = await this.exchange(method, path, call);
    if (response.status === 204 || typeOf(response).startsWith('application/json'))
      return new TextDecoder().decode(bytes);
    throw this.stranger(method, path, response);
  }

  private async exchange(method: Method, path: string, call: AnyCall = {}) {
    const { query, body, idempotencyKey, signal, ...placeholders } = call;
    const ids = Object.fromEntries(Object.entries(placeholders).map(([name, id]) => [name, segmentOf(id)]));
    const { data, error, response } = await this.request(method, path, {
      params: { path: ids, query, header: { 'idempotency-key': idempotencyKey } },
      body,
      signal: signal ?? AbortSignal.timeout(this.timeoutMs),
      parseAs: 'arrayBuffer',
    }).catch((failure: Error) => {
      throw this.silence(failure);
    });
    if (response.ok) return { response, bytes: new Uint8Array(data ?? new ArrayBuffer(0)) };
    if (!typeOf(response).startsWith('application/problem+json')) throw this.stranger(method, path, response);
    throw new ApiError((error as Problem).detail, response.status, error as Problem);
  }

  protected silence(failure: Error): ApiError {
    const { code, message } = (failure.cause ?? failure) as Error & { code?: string };
    return new ApiError(`${this.url} does not answer (${message || code}). Is Cartwire running there?`);
  }

  private stranger(method: Method, path: string, { status }: Response): ApiError {
    const request = `${method.toUpperCase()} ${path}`;
    return new ApiError(`${this.url} answers ${status} to ${request}, and not as Cartwire does.`, status);
  }
}
