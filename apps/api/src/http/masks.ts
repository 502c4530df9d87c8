// A reply shows a mask for a secret value. Sent back, the mask keeps that value, but never for another origin.
import { MASK } from '#contracts';
import { originOf, parseTarget } from '#webhook';
import { badField } from './problem.js';

export { MASK };

const MOVED = 'must be given again for an address on another host';
export const NOT_STORED = `holds "${MASK}", but there is no stored value to keep`;

export const sameOrigin = (one: string, other: string): boolean => originOf(one) === originOf(other);

/** A copy of `given` in which each mask is what `storedFor` has under its name. `moved` refuses every mask. */
export function unmasked<Given extends Record<string, string | undefined>>(
  field: string,
  given: Given,
  storedFor: (name: string) => string | undefined,
  moved: boolean,
): Given {
  const members = Object.entries(given).map(([name, value]) => {
    if (value !== MASK) return [name, value];
    const stored = storedFor(name);
    if (stored === undefined || moved) throw badField(`${field}.${name}`, stored === undefined ? NOT_STORED : MOVED);
    return [name, stored];
  });
  return Object.fromEntries(members) as Given;
}

/** The same for credentials, whose stored values mean nothing under another `type`. */
export function unmaskedCredentials<Credentials extends { type: string } & Record<string, string | undefined>>(
  field: string,
  given: Credentials,
  stored: Credentials | null | undefined,
  moved: boolean,
): Credentials {
  return unmasked(field, given, (name) => (stored?.type === given.type ? stored[name] : undefined), moved);
}

const parametersOf = (url: string) => new URL(url).search.slice(1).split('&');

const PATH = /(?<=^[^/]*\/\/[^/?#]*)\/[^?#]*/;
const segmentsOf = (url: string): string[] => PATH.exec(url.trim())?.[0].split('/') ?? [];

/** A viewer and a trace have masks in the path. Only their place tells what they stand for, so its length must stay. */
function withStoredPath(field: string, given: string, stored: string): string {
  const [segments, values] = [segmentsOf(given), segmentsOf(stored)];
  if (!segments.includes(MASK)) return given;
  if (segments.length !== values.length) throw badField(field, NOT_STORED);
  const restored = segments.map((segment, place) => (segment === MASK ? values[place] : segment));
  return given.trim().replace(PATH, () => restored.join('/'));
}

/** `given` with the stored value for each masked one in its path and query. All else in it may have been edited. */
export function unmaskedUrl(field: string, given: string, stored: string | undefined): string {
  const { dial } = parseTarget(given, field);
  if (!new URL(dial).search.includes(MASK) && !segmentsOf(given).includes(MASK)) return given;
  if (!stored) throw badField(field, NOT_STORED);
  if (!sameOrigin(dial, stored)) throw badField(field, `holds "${MASK}", whose value ${MOVED}`);
  return withStoredQuery(field, withStoredPath(field, given, stored), stored);
}

function withStoredQuery(field: string, given: string, stored: string): string {
  if (!new URL(given).search.includes(MASK)) return given;
  const [shown, values] = [parametersOf(parseTarget(stored).display), parametersOf(stored)];
  const restored = parametersOf(parseTarget(given).dial).map((parameter) => {
    if (!parameter.includes(MASK)) return parameter;
    const place = shown.indexOf(parameter);
    if (place < 0) throw badField(field, NOT_STORED);
    // A name may repeat, and each of its values is used once.
    shown.splice(place, 1);
    return values.splice(place, 1)[0];
  });
  return `${given.slice(0, given.indexOf('?'))}?${restored.join('&')}`;
}

/** A template as it may be shown: its placeholders stay, and the other values of its query are masked. */
export function shownTemplate(template: string): string {
  const [address, query] = parseTarget(template).display.split(/\?(.*)/) as [string, string?];
  const written = parametersOf(template);
  const shown = query
    ?.split('&')
    .map((masked, place) => (/^([^=]*=)?\{(id|kind)\}$/.test(written[place]!) ? written[place] : masked));
  return address.replace(/%7B(\w+)%7D/g, '{$1}') + (shown ? `?${shown.join('&')}` : '');
}
