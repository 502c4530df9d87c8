import { MASK } from '#contracts';
import { readNoisyJson } from './noisy-json.js';

const READ_BYTES = 64 << 10;
const SHOWN_LENGTH = 300;
/** Anything shorter is an ordinary word or number, which an answer may well repeat. */
const SHORTEST_SECRET = 6;
const SECRET_NAME = /secret|token|key|signature|password|authorization/i;

/** The parts of a request that can hold a credential. */
export interface Sent {
  query: Record<string, string>;
  headers: Record<string, string>;
  body?: object;
}

function secretsUnder(value: unknown, name: string): string[] {
  if (typeof value === 'string') return SECRET_NAME.test(name) ? [value] : [];
  return Object.entries(value ?? {}).flatMap(([name, member]) => secretsUnder(member, name));
}

function secretsIn({ query, headers, body }: Sent): string[] {
  const inHeaders = Object.values(headers).flatMap((value) => {
    if (!value.startsWith('Basic ')) return [value.replace(/^Bearer /, ''), ...(value.match(/(?<==")[^"]+/g) ?? [])];
    const encoded = value.slice('Basic '.length);
    return [encoded, ...Buffer.from(encoded, 'base64').toString().split(':')];
  });
  // A load_url may hold its token under any name, or as a name.
  const inQuery = Object.entries(query).map(([name, value]) => value || name);
  return [...inHeaders, ...inQuery, ...secretsUnder(body, '')]
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1).replaceAll('/', '\\/'),
    ])
    .sort((a, b) => b.length - a.length);
}

/** The start of what a shop said, fit to be shown: on one line, and without any credential that it echoes. */
export function quote(text: string, sent: Sent): string {
  const masked = secretsIn(sent).reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
  const line = masked.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const characters = [...line.slice(0, 2 * SHOWN_LENGTH + 2)];
  return characters.length > SHOWN_LENGTH ? `${characters.slice(0, SHOWN_LENGTH).join('')}…` : line;
}

/** Of an error's body, what a person would read: its JSON without the notices before it, or a page without markup. */
export function gistOf(body: Buffer): string {
  const start = body.subarray(0, READ_BYTES);
  const json = readNoisyJson(start)?.value;
  if (json) return JSON.stringify(json);
  return start
    .toString()
    .replace(/<(script|style)\b[^]*?(<\/\1>|$)/gi, ' ')
    .replace(/<[^<>]*>/g, ' ');
}
