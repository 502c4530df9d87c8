import type { z } from 'zod';
import type { Caller } from '../access/caller.js';
import { filtered, type Values } from './values.js';

/** A stored thing, as an entry of a file would have to describe it. */
export interface Thing {
  id: string;
  name: string;
  /** With its secrets in the clear. */
  values: Values;
  /** What the API's replies say of it. */
  shown: object;
  /** Fields that hold what happened to it, and not what somebody chose. They are neither exported nor reset. */
  state?: string[];
  /** Why its secrets cannot be decrypted. */
  unreadable?: string | null;
}

/** One section of a configuration. It changes things through the services of the API, so all their checks hold. */
export interface Kind<Entry extends Values = Values> {
  /** What the record of changes calls it, as in `endpoints.update`. */
  readonly resource: string;
  readonly entry: z.ZodObject & z.ZodType<Entry>;
  /** The fields that make up a thing's name. */
  readonly key: readonly string[];
  /** What a field is reset to if an entry leaves it out. A field that is not here keeps its value. */
  readonly defaults: Values;
  /** Fields that keep their value if an entry leaves them out, although they have a default. */
  readonly kept?: readonly string[];
  /** Fields whose numbers count as they are written. */
  readonly exact?: readonly string[];
  nameOf(entry: Entry): string;
  /** All of them, or the one with this id. */
  read(caller: Caller, id?: string): Promise<Thing[]>;
  /** Does for all entries at once what would be slow for each in turn, while the transaction holds no lock yet. */
  prepare?(entries: Entry[]): Promise<unknown>;
  /** Gives the id. */
  create(caller: Caller, entry: Entry): Promise<string>;
  /** `wanted` has all the fields but the key, and not only those that differ. */
  update(caller: Caller, thing: Thing, wanted: Partial<Entry>): Promise<unknown>;
  remove?(caller: Caller, thing: Thing): Promise<void>;
}

/** Those of `stored` that an entry can have, in the order of the entry's schema and with the key first. */
export function valuesOf({ entry, key, defaults }: Pick<Kind, 'entry' | 'key' | 'defaults'>, stored: object): Values {
  const names = [...key, ...Object.keys(entry.shape)];
  const values = Object.fromEntries(names.map((name) => [name, (stored as Values)[name]]));
  for (const name of names) if (values[name] === undefined) values[name] = defaults[name];
  return filtered(values, (_, value) => value !== undefined);
}

const order = new Intl.Collator('en', { numeric: true });

/** Version 10 of a type comes after its version 9. */
export const byName = (one: { name: string }, other: { name: string }): number => order.compare(one.name, other.name);
