// Reads a configuration with the schemas of the API's own requests.
import { z } from 'zod';
import { validate } from '../http/input.js';
import { badField } from '../http/problem.js';
import { parseExactly, RawJson } from '../http/raw-json.js';
import { SECTIONS, type Section } from './configuration.schemas.js';
import type { Kind } from './kind.js';
import { valueAt, type Values } from './values.js';

export interface Entry {
  name: string;
  /** Its place in its list. */
  index: number;
  values: Values;
}

/** The same scalar as another type, or undefined. */
function recast(written: unknown, expected: string): unknown {
  if (expected === 'string' && written instanceof RawJson) return written.text;
  if (expected === 'string' && typeof written === 'boolean') return String(written);
  if (typeof written !== 'string') return undefined;
  if (expected === 'number' && /^\s*[-+]?\d+(\.\d+)?\s*$/.test(written)) return Number(written);
  return expected === 'boolean' && /^(true|false)$/.test(written) ? written === 'true' : undefined;
}

/** YAML makes a number of a store's id `1`, and the environment makes text of a timeout. The schema knows what is meant. */
function recastScalars(schema: z.ZodType, configuration: Values, written: unknown): void {
  for (const issue of schema.safeParse(configuration).error?.issues ?? []) {
    const value = issue.code === 'invalid_type' ? recast(valueAt(written, issue.path), issue.expected) : undefined;
    if (value !== undefined)
      (valueAt(configuration, issue.path.slice(0, -1)) as Values)[String(issue.path.at(-1))] = value;
  }
}

function entriesOf(section: Section, kind: Kind, list: Values[], written: unknown): Entry[] {
  const places = new Map<string, number>();
  return list.map((values, index) => {
    const name = kind.nameOf(values);
    if (places.has(name))
      throw badField(
        `${section}[${index}].${kind.key[0]}`,
        `"${name}" is also the name of ${section}[${places.get(name)}]`,
      );
    places.set(name, index);
    for (const field of kind.exact ?? [])
      if (field in values) values[field] = valueAt(written, [section, index, field]);
    return { name, index, values };
  });
}

/** The entries of each section that `text`, a JSON object, has. */
export function readEntries(kinds: Record<Section, Kind>, text: string): Map<Section, Entry[]> {
  const lists = SECTIONS.map((section) => [section, z.array(kinds[section].entry).optional()] as const);
  const schema = z.strictObject(Object.fromEntries(lists));
  const [configuration, written] = [JSON.parse(text) as Values, parseExactly(text)];
  recastScalars(schema, configuration, written);
  const checked = validate(schema, configuration);
  return new Map(
    SECTIONS.flatMap((section) => {
      const list = checked[section];
      return list ? [[section, entriesOf(section, kinds[section], list, written)] as const] : [];
    }),
  );
}
