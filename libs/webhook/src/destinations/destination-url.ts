import { unescape } from 'node:querystring';
import type { Address } from '../egress/egress.js';
import { addressIn, parseTarget, userOf, LONGEST_URL, type Target } from '../egress/target.js';
import { FieldError } from '../field-error.js';
import type { Destination, UrlParts } from './destination.js';
import { DESTINATIONS } from './registry.js';

const protocolOf = (url: string) => url.slice(0, url.indexOf(':') + 1).toLowerCase();

/** Undefined for HTTP, and for what is no URL of a destination. */
export function destinationFor(url: string): Destination | undefined {
  const protocol = protocolOf(url.trim());
  return DESTINATIONS.find(({ schemes }) => Object.hasOwn(schemes, protocol));
}

export function urlPartsOf(destination: Destination, text: string): UrlParts {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const address = url && addressIn(url.host, destination.schemes[url.protocol]!);
  if (!url || !address || /#|%[01][\da-f]/i.test(text))
    throw new FieldError(
      'url',
      `must be an address such as "${destination.example}", with any "#", "/" or "?" in a name or password percent-encoded`,
    );
  // A "+" is itself, as in a key's fingerprint.
  const parameters = new URLSearchParams(url.search.replaceAll('+', '%2B'));
  if ([...parameters.keys()].some((name) => !destination.parameters.includes(name)))
    throw new FieldError('url', `can have only these parameters: ${destination.parameters.join(', ')}`);
  const repeated = destination.parameters.find(
    (name) => name !== destination.repeatable && parameters.getAll(name).length > 1,
  );
  if (repeated) throw new FieldError('url', `can have only one ${repeated}`);
  const path = url.pathname.split('/').filter(Boolean);
  return { ...address, path: path.map((segment) => unescape(segment)), parameters };
}

export function addressesOf(destination: Destination, urlParts: UrlParts): Address[] {
  return [urlParts, ...(destination.furtherAddresses?.(urlParts) ?? [])];
}

/** Reads an endpoint's URL, whatever its kind. */
export function parseEndpointUrl(text: string): Target {
  const trimmed = text.trim();
  const destination = destinationFor(trimmed);
  if (!destination && /^(?!https?:)[a-z][\w+.-]*:\/\//i.test(trimmed)) {
    const protocols = ['https:', ...DESTINATIONS.map(({ schemes }) => Object.keys(schemes)).flat()];
    throw new FieldError('url', `must begin with one of ${protocols.map((protocol) => `${protocol}//`).join(', ')}`);
  }
  if (!destination || trimmed.length > LONGEST_URL) return parseTarget(text);
  urlPartsOf(destination, trimmed);
  const url = new URL(trimmed);
  const dial = `${url.protocol}//${url.host}${url.pathname}${url.search}`;
  return { dial, display: dial, auth: userOf(url) };
}

/** Whom credentials are given for. `URL.origin` will not do: it is "null" for every destination. */
export function originOf(url: string): string {
  const destination = destinationFor(url);
  if (!destination) return new URL(url).origin;
  const addresses = addressesOf(destination, urlPartsOf(destination, url)).map(({ host, port }) => `${host}:${port}`);
  return `${protocolOf(url)}//${addresses.sort().join()}`;
}
