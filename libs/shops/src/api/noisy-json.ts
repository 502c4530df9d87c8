import type { Fields } from '../reading/fields.js';
import { readFields } from '../reading/json.js';

/** Bounds the work on a large page that holds no JSON. */
const NOISE_BYTES = 64 << 10;
const MOST_TRIES = 8;

/** An object, or a list that is empty or of objects. In Latin-1, `\xbf` is the end of a byte order mark. */
const JSON_START = /(?<=[\n>\xbf]\s{0,20})(?:\{\s*["}]|\[\s*[{\]])/g;

function tryToRead(json: Buffer): Fields | undefined {
  try {
    return readFields(json, 'answer');
  } catch {
    return undefined;
  }
}

/**
 * The JSON of an answer, also where PHP has printed notices or byte order marks before it. It must reach to the
 * answer's end, so a script within a login or maintenance page is not taken for it.
 */
export function readNoisyJson(answer: Buffer): Fields | undefined {
  let fields = tryToRead(answer);
  if (fields) return fields;
  const starts = [...answer.toString('latin1', 0, NOISE_BYTES).matchAll(JSON_START)];
  for (const { index } of starts.slice(0, MOST_TRIES)) fields ??= tryToRead(answer.subarray(index));
  return fields;
}
