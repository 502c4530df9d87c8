import { unescape } from 'node:querystring';
import { MASK, type EndpointSecrets } from '#contracts';
import { basicAuth, isHttp } from '../egress/target.js';

/** Shorter values, such as the `2` of `?version=2`, would match by chance all over an answer. */
const SHORTEST = 6;

/** What a receiver's error page may echo and the log must not keep, longest first. */
export function secretTexts({ url, secret, previous, headers, auth }: EndpointSecrets): string[] {
  const query = isHttp(url) ? new URL(url).search.slice(1).split('&') : [];
  const texts = [
    secret,
    ...previous.map((old) => old.secret),
    ...query.map((pair) => pair.slice(pair.indexOf('=') + 1)).flatMap((value) => [value, unescape(value)]),
    ...Object.values(headers).map((value) => value.trim().replace(/^(basic|bearer|token) /i, '')),
  ];
  if (auth?.type === 'basic') texts.push(auth.password, basicAuth(auth.username, auth.password).slice('Basic '.length));
  if (auth?.type === 'bearer') texts.push(auth.token.trim());
  if (auth?.type === 'aws') texts.push(auth.access_key_id, auth.secret_access_key, auth.session_token ?? '');
  return [...new Set(texts)].filter((text) => text.length >= SHORTEST).sort((a, b) => b.length - a.length);
}

export const redact = (text: string, secrets: readonly string[]): string =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
