import { Client, type ApiError as ClientError, type Method } from '#client';
import { PORTAL_STORE_ID } from '../session/portal.js';
import { ApiError } from './api-error.js';
import { noteServerTime } from './clock.js';
import { idempotencyKeyFor, markAnswered } from './idempotency.js';

export { ApiError, badInput } from './api-error.js';

export type Query = Record<string, string | number | string[] | undefined>;

/** A query's values as text, without the empty ones. */
export const queryValues = (query: Query): Record<string, string> =>
  Object.fromEntries(
    Object.entries(query).flatMap(([name, value]) =>
      value === undefined || value === '' ? [] : [[name, String(value)]],
    ),
  );

export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams(queryValues(query)).toString();
  return search ? `${path}?${search}` : path;
}

/** A path whose every inserted value stays one segment. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

/** A POST that is sent again, after no answer came, is carried out once. */
async function fetchOnce(request: Request): Promise<Response> {
  const identity = request.method === 'POST' && `${request.url} ${await request.clone().text()}`;
  if (identity) request.headers.set('idempotency-key', idempotencyKeyFor(identity));
  const response = await fetch(request);
  // The connection may be lost in the middle of the reply.
  await response.clone().arrayBuffer();
  noteServerTime(response.headers.get('date'));
  // A proxy's 502 or 504 does not say whether the API has acted.
  if (identity && response.status < 500) markAnswered(identity);
  return response;
}

/** Tells the API's errors in the words of the dashboard's forms. */
class DashboardClient extends Client {
  protected override jsonText(method: Method, path: string, call?: object): Promise<string> {
    return super.jsonText(method, path, call).catch(({ status, problem, faults }: ClientError) => {
      const message = problem?.detail ?? (status ? `The API answers ${status}.` : 'The API does not answer.');
      throw new ApiError(status ?? 0, message, faults);
    });
  }
}

const headers = { 'x-cartwire-csrf': '1', ...(PORTAL_STORE_ID && { 'x-cartwire-portal': PORTAL_STORE_ID }) };

/** For the calls that trade a token for the sign-in cookie. */
export const apiWith = (token?: string): Client =>
  new DashboardClient({ url: location.origin, token, headers, fetch: fetchOnce });

export const api = apiWith();
