import { LosslessNumber } from 'lossless-json';
import { Document, isMap, isScalar, visit, type ScalarTag } from 'yaml';
import { fieldNameOf } from '#contracts';
import { escape } from './references.js';
import { mapTexts, type Path } from './tree.js';

const MASKS = /(?:(?<=[?&])([^&=]*)=)?\*\*\*/g;
const SHORT_LIST = 80;

const exactNumber: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof LosslessNumber,
  resolve: (text) => new LosslessNumber(text),
  stringify: ({ value }) => String(value),
};

/** A secret's variable is named after its place: `ENDPOINT_ERP_AUTH_TOKEN`. */
function namer(configuration: unknown) {
  const taken = new Set<string>();
  return ([section, index, ...field]: Path, parameter = ''): string => {
    const { uid } = (configuration as Record<string, Record<string, { uid: string }>>)[section!]![index!]!;
    const words = [String(section).replace(/s$/, ''), uid, ...field, parameter].join(' ');
    const base = words
      .toUpperCase()
      .match(/[A-Z0-9]+/g)!
      .join('_');
    let name = base;
    for (let count = 2; taken.has(name); count++) name = `${base}_${count}`;
    taken.add(name);
    return name;
  };
}

/** The configuration as a file holds it, in which each mask at one of `secrets` is a reference. */
export function withReferences(configuration: unknown, secrets: Path[]): unknown {
  const secret = new Set(secrets.map(fieldNameOf));
  const nameAt = namer(configuration);
  return mapTexts(configuration, (text, path) =>
    secret.has(fieldNameOf(path))
      ? escape(text).replace(MASKS, (mask, parameter?: string) => `${mask.slice(0, -3)}\${${nameAt(path, parameter)}}`)
      : escape(text),
  );
}

export function writeYaml(configuration: unknown): string {
  const document = new Document(configuration, { customTags: [exactNumber], aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      const isShort = (text: string) => text.length < SHORT_LIST && !text.includes('\n');
      list.flow = list.items.every(isScalar) && isShort(list.items.map(String).join(', '));
    },
    Scalar(role, scalar) {
      // Unquoted, the first would merge its value into its map. A block could not hold the others as they are.
      const needsQuotes =
        role === 'key' ? /^<<$|\n/ : /^\s.*\n|^\n|\n\s*\n$|[ \t]\n*$|[\u2028-\u202e\u2066-\u2069\ufeff]/s;
      if (typeof scalar.value === 'string' && needsQuotes.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  if (isMap(document.contents))
    for (const { key } of document.contents.items.slice(1)) if (isScalar(key)) key.spaceBefore = true;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
}
