import { unescape } from 'node:querystring';
import { MASK, type EndpointAuth } from '#contracts';
import { FieldError } from '../field-error.js';
import type { Address } from './egress.js';

export const LONGEST_URL = 4096;

export interface Target {
  /** With its query, without a user or password. */
  dial: string;
  /** Safe to show and log. */
  display: string;
  /** The user and password that the URL held. */
  auth: EndpointAuth | null;
}

export function parseTarget(text: string, field = 'url'): Target {
  const trimmed = text.trim();
  if (trimmed.length > LONGEST_URL) throw new FieldError(field, `must be at most ${LONGEST_URL} characters`);
  if (!/^https?:\/\//i.test(trimmed) || !URL.canParse(trimmed))
    throw new FieldError(field, 'must be an address such as "https://erp.example.com/webhooks"');
  const url = new URL(trimmed);
  const { origin, port, pathname, search } = url;
  if (port === '0') throw new FieldError(field, 'must have a port from 1 to 65535');
  // A parameter with no name may itself be the token.
  const masked = search.replace(/(?<=[?&])([^&=]*=(?!=*(?:&|$)))?[^&]+/g, `$1${MASK}`);
  return {
    dial: origin + pathname + search,
    display: origin + pathname + masked,
    auth: userOf(url),
  };
}

export const userOf = ({ username, password }: URL): EndpointAuth | null =>
  username || password ? { type: 'basic', username: unescape(username), password: unescape(password) } : null;

/** For a URL as it is stored, whose scheme is in lower case. */
export const isHttp = (url: string): boolean => url.startsWith('http');

/** The host as a resolver or a socket takes it: an IPv6 address loses its brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** Reads `host:port`. `URL` tidies a host only under a scheme that it knows, hence the `http`. */
export function addressIn(authority: string, defaults: Omit<Address, 'host'>): Address | undefined {
  if (!/^[^/?#@\\]+$/.test(authority) || !URL.canParse(`http://${authority}`) || authority.includes(',')) return;
  const port = Number(/:(\d+)$/.exec(authority)?.[1] ?? defaults.port);
  return port > 0 ? { ...defaults, host: hostOf(new URL(`http://${authority}`)), port } : undefined;
}

export const basicAuth = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
