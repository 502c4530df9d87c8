// Masks an event for a viewer. It works on the text, so every byte that is shown stays as it was published.
import { readEnvelope, scalarsIn, writeEnvelope } from '#contracts';
import { MASK } from '../../http/masks.js';
import { isHarmless, isHarmlessKey } from './harmless-fields.js';
import { isKnown, maskText } from './text.js';

const PERSON_NAME = /^(customer)?(first|last|middle|full|sur)name$/;
const SHORTEST_NAME = 3;

const wordsOf = (text: string): string[] => text.toLowerCase().split(/\P{L}+/u);

/** A line may be named for its buyer, as a gift card is. */
function namesIn(data: string): Set<string> {
  const names = new Set<string>();
  for (const { path, form, value } of scalarsIn(data))
    if (form === 'string' && PERSON_NAME.test(path.at(-1)!))
      for (const word of wordsOf(value)) if (word.length >= SHORTEST_NAME && !isKnown(word)) names.add(word);
  return names;
}

/** An event's `data`, with `"***"` for every value that is not known to be harmless. Null and empty text stay. */
export function maskData(type: string, data: string): string {
  const names = namesIn(data);
  let [result, at, maskedKeys] = ['', 0, 0];
  for (const { path, value, form, start, end } of scalarsIn(data)) {
    const isShown =
      form === 'name'
        ? isHarmlessKey(value)
        : value === (form === 'bare' ? 'null' : '') || isHarmless(type, path, value);
    if (isShown && !wordsOf(value).some((word) => names.has(word))) continue;
    // Keys are numbered, since a parser keeps only the last of those that are alike.
    result += `${data.slice(at, start)}"${MASK}${form === 'name' ? ++maskedKeys : ''}"`;
    at = end;
  }
  return result + data.slice(at);
}

/** A body as it is sent. One that is no envelope is masked as free text. */
export function maskBody(body: string): string {
  try {
    const { head, data } = readEnvelope(Buffer.from(body));
    const { id, platform, type, schema_version, store_id, account_id, created_at } = head;
    JSON.parse(data.toString());
    if (/^evt_[0-9a-f]{24}$/.test(id))
      return writeEnvelope(
        { id, platform, type, schema_version, store_id, account_id, created_at },
        maskData(type, data.toString()),
      ).toString();
  } catch {
    // It is no JSON.
  }
  return maskText(body);
}
