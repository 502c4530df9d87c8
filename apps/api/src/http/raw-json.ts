import { parse } from 'lossless-json';

/** JSON text that goes into a reply as it is. */
export class RawJson {
  constructor(readonly text: string) {}
}

/** `JSON.parse`, but each number stays as it was written. */
export const parseExactly = (text: string): unknown =>
  parse(text, null, { parseNumber: (digits) => new RawJson(digits), onDuplicateKey: ({ newValue }) => newValue });

/** `JSON.stringify`, but for {@link RawJson}. */
export function writeJson(value: unknown): string {
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${value.map(writeJson).join()}]`;
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return JSON.stringify(value ?? null);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([name, member]) => `${JSON.stringify(name)}:${writeJson(member)}`).join()}}`;
}
