import { randomBytes } from 'node:crypto';
import type { CookieSerializeOptions } from '@fastify/cookie';
import type { FastifyRequest } from 'fastify';
import { HOUR_MS } from '#contracts';
import type { Config } from '#runtime';
import { forbidden } from '../http/problem.js';

export const SESSION_COOKIE = 'cartwire_session';
export const SESSION_MS = 12 * HOUR_MS;
/** Another site's page can make a browser send our cookie, but not a header of its choice: we allow no CORS. */
export const CSRF_HEADER = 'x-cartwire-csrf';
/** Names the store whose portal a tab shows. Each portal has a cookie of its own, so that tabs do not take each other's. */
export const PORTAL_HEADER = 'x-cartwire-portal';

export const KEY_PREFIX = 'cwk_';
export const SESSION_PREFIX = 'cws_';

export const newToken = (prefix: typeof KEY_PREFIX | typeof SESSION_PREFIX): string =>
  prefix + randomBytes(32).toString('base64url');

export function cookieNameOf({ headers }: FastifyRequest): string {
  const storeId = headers[PORTAL_HEADER];
  return storeId ? `cartwire_portal_${encodeURIComponent(String(storeId))}` : SESSION_COOKIE;
}

export const cookieOptions = (
  { publicUrl }: Config,
  request: FastifyRequest,
  expires: Date,
): CookieSerializeOptions => ({
  httpOnly: true,
  sameSite: 'strict',
  secure: request.protocol === 'https' || publicUrl?.startsWith('https:') === true,
  path: '/',
  expires,
});

export function tokenOf(request: FastifyRequest): string | undefined {
  const { headers, cookies, method } = request;
  if (headers.authorization !== undefined) return /^bearer +(.+)$/i.exec(headers.authorization)?.[1];
  const token = cookies[cookieNameOf(request)];
  if (!token?.startsWith(SESSION_PREFIX)) return undefined;
  if (method !== 'GET' && method !== 'HEAD' && !headers[CSRF_HEADER])
    throw forbidden(`A change that is made with the sign-in cookie needs the header ${CSRF_HEADER}`);
  return token;
}
