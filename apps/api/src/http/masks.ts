// A reply shows a mask for a secret value. Sent back, the mask keeps that value, but never for another origin.
import { MASK } from '#contracts';
import { mayBeSecret, originOf, parseTarget } from '#webhook';
import { badField } from './problem.js';

export { MASK };

const MOVED = 'must be given again for an address on another host';
export const NOT_STORED = `holds "${MASK}", but there is no stored value to keep`;
const UNCLEAR = `holds "${MASK}", but it is unclear for which stored value. Write that value out, or %2A for a star`;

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

const PATH = /(?<=^[^/]*\/\/[^/?#]*)\/[^?#]*/;
const segmentsOf = (url: string): string[] => PATH.exec(url)?.[0].split('/') ?? [];
const parametersOf = (url: string) => new URL(url).search.slice(1).split('&');
const hasMask = (part: string): boolean => part.includes(MASK);

/** A viewer and a trace have masks in the path. Only its place tells what one stands for, so none may have moved. */
function withStoredPath(field: string, given: string, stored: string): string {
  const [segments, values] = [segmentsOf(given), segmentsOf(stored)];
  if (!segments.some(hasMask)) return given;
  const restored = segments.map((segment, place) => {
    const value = values[place] ?? '';
    if (!hasMask(segment) || segment === value) return segment;
    if (segment !== MASK || segments.length !== values.length || !mayBeSecret(value)) throw badField(field, UNCLEAR);
    return value;
  });
  return given.replace(PATH, () => restored.join('/'));
}

/** The values of a name that repeats are told apart by their order, so none of them may have been left out. */
function withStoredQuery(field: string, given: string, stored: string): string {
  const parameters = parametersOf(given);
  if (!parameters.some(hasMask)) return given;
  const [masks, shown] = [given, stored].map((url) => parametersOf(parseTarget(url, field).display));
  const values = parametersOf(stored);
  const placesOf = (mask: string, among: string[]) => among.flatMap((each, place) => (each === mask ? place : []));
  const restored = parameters.map((parameter, place) => {
    if (!hasMask(parameter)) return parameter;
    const [now, before] = [placesOf(parameter, masks!), placesOf(parameter, shown!)];
    const storedPlace = before[now.indexOf(place)];
    if (storedPlace === undefined) throw badField(field, NOT_STORED);
    if (now.length < before.length) throw badField(field, UNCLEAR);
    return values[storedPlace];
  });
  return `${given.slice(0, given.indexOf('?'))}?${restored.join('&')}`;
}

/** `given` with the stored value for each masked one in its path and query. All else in it may have been edited. */
export function unmaskedUrl(field: string, given: string, stored: string | undefined): string {
  const { dial } = parseTarget(given, field);
  if (!hasMask(dial)) return given;
  if (!stored) throw badField(field, NOT_STORED);
  if (!sameOrigin(dial, stored)) throw badField(field, `holds "${MASK}", whose value ${MOVED}`);
  return withStoredQuery(field, withStoredPath(field, given.trim(), stored.trim()), stored);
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
