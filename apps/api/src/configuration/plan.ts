// Sets a section's entries against what is stored. It changes nothing.
import { isDeepStrictEqual } from 'node:util';
import { MASK } from '../http/masks.js';
import type { Entry } from './entries.js';
import { byName, type Kind, type Thing } from './kind.js';
import { filtered, masked, memberOf, type Values } from './values.js';

export interface PlannedChange {
  entry: Entry;
  /** With the fields to save in it. Missing if it has yet to be made. */
  stored?: { thing: Thing; wanted: Values };
}

export interface Plan {
  /** For the entries that are new or seem to differ. Only saving one shows whether it is merely written another way. */
  planned: PlannedChange[];
  unlisted: Thing[];
}

/** The fields to save, or undefined if the thing has them already. */
function wantedOf(kind: Kind, { values: given }: Entry, { values, shown, state = [] }: Thing): Values | undefined {
  const defaults = filtered(kind.defaults, (name) => !state.includes(name) && !kind.kept?.includes(name));
  const wanted = filtered({ ...defaults, ...given }, (name) => !kind.key.includes(name));
  const isUnchanged = (name: string) =>
    !(name in values) ||
    isDeepStrictEqual(wanted[name], values[name]) ||
    isDeepStrictEqual(wanted[name], masked(values[name], memberOf(shown, name)));
  if (Object.keys(wanted).every(isUnchanged)) return undefined;
  // The others are saved again, as a move to another host would drop them. Saving the signing secret again would end
  // the overlap of a rotation, or a shop's registration.
  return filtered(wanted, (name, value) => !((name === 'secret' || value === MASK) && isUnchanged(name)));
}

export function planOf(kind: Kind, entries: Entry[], things: Thing[]): Plan {
  const listed = new Set(entries.map(({ name }) => name));
  const names = new Set(things.map(({ name }) => name));
  // A file that was exported before a thing got its uid still has its id.
  const goesById = ({ id, name }: Thing) => !listed.has(name) && !names.has(id);
  const named = new Map(things.map((thing) => [goesById(thing) ? thing.id : thing.name, thing]));
  const planned = entries.toSorted(byName).flatMap((entry): PlannedChange[] => {
    const thing = named.get(entry.name);
    if (!thing) return [{ entry }];
    const wanted = wantedOf(kind, entry, thing);
    return wanted ? [{ entry, stored: { thing, wanted } }] : [];
  });
  const unlisted = kind.remove ? [...named].flatMap(([name, thing]) => (listed.has(name) ? [] : thing)) : [];
  return { planned, unlisted: unlisted.sort(byName) };
}
