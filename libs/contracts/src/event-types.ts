import { z } from 'zod';

/** Types under this prefix are Cartwire's own: publishers may not use them, and `*` does not match them. */
export const OWN_TYPE_PREFIX = 'cartwire.';

export const eventType = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.:-]{0,199}$/, 'must be up to 200 letters, digits, ".", "_", ":" or "-", such as "order.placed"');

export const eventTypePattern = z
  .string()
  .trim()
  .toLowerCase()
  .max(200)
  .regex(/^(\*|\*\.[\w:-]+|[a-z0-9][\w.:-]*?(\.\*)?)$/, 'must be a type, "order.*", "*.created" or "*"');

/** Every pattern that matches a type, so that matching is a few look-ups however many endpoints there are. */
export function patternsMatching(type: string): string[] {
  const patterns = [type];
  for (let dot = type.indexOf('.'); dot >= 0; dot = type.indexOf('.', dot + 1))
    patterns.push(`${type.slice(0, dot)}.*`);
  if (type.startsWith(OWN_TYPE_PREFIX)) return patterns;
  if (patterns.length > 1) patterns.push(`*${type.slice(type.lastIndexOf('.'))}`);
  patterns.push('*');
  return patterns;
}
