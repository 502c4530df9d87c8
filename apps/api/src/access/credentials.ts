import { randomBytes } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { forbidden } from '../http/problem.js';

export const SESSION_COOKIE = 'cartwire_session';
/** Another site's page can make a browser send our cookie, but not a header of its choice: we allow no CORS. */
export const CSRF_HEADER = 'x-cartwire-csrf';

export const KEY_PREFIX = 'cwk_';
export const SESSION_PREFIX = 'cws_';

export const newToken = (prefix: typeof KEY_PREFIX | typeof SESSION_PREFIX): string =>
  prefix + randomBytes(32).toString('base64url');

export function tokenOf({ headers, cookies, method }: FastifyRequest): string | undefined {
  if (headers.authorization !== undefined) return /^bearer +(.+)$/i.exec(headers.authorization)?.[1];
  const token = cookies[SESSION_COOKIE];
  if (!token?.startsWith(SESSION_PREFIX)) return undefined;
  if (method !== 'GET' && method !== 'HEAD' && !headers[CSRF_HEADER])
    throw forbidden(`A change that is made with the sign-in cookie needs the header ${CSRF_HEADER}`);
  return token;
}
