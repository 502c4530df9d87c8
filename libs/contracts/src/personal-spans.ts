// Finds what is one person's in an event that is also other people's, such as a gift order or a pick list.
import type { AddressMatcher } from './email-addresses.js';
import { groupBy } from './group-by.js';
import { keysNamedIn } from './links.js';
import { IN_ARRAY, scalarsIn, type Scalar } from './scalars.js';

const PARTY = /customer|recipient|buyer|contact|person|address|billing|shipto|billto|^(to|shipping|orders?)$/;
const GIVEN_NAME = /(first|given)name$/;
const FAMILY_NAME = /(last|family|sur)name$/;
const WHOLE_NAME = /(full|customer|recipient|buyer|contact|billing|shipto|billto)name$/;
const DETAIL =
  /middlename|company|street|address(line)?\d?$|line\d$|city|postal|postcode|zip|phone|^(shipto|billto|recipient|buyer)$/;
/** Every string is searched for each name, so their number is bounded. */
const MOST_NAMES = 100;

/** An object or an array. `owner` is set where an address or an id in it says whose it is. */
interface Holder {
  start: number;
  depth: number;
  outer: Holder | undefined;
  /** Whether it is a part of the event, such as a recipient, and not the event's own object. */
  isNested: boolean;
  owner?: 'them' | 'other';
  /** What stands before `email` in the field that has their address: `recipient` for `recipient_email`. */
  emailPrefix?: string;
}

interface Text extends Pick<Scalar, 'value' | 'form' | 'start' | 'end'> {
  /** The plain names of its member and of the member around that. */
  field: string;
  within: string;
  holder: Holder;
  hasAddress: boolean;
}

/** Whether an order or an account, named by a key such as `order/7`, is theirs. */
type IsTheirs = (key: string) => boolean;

function textsIn(json: string, addresses: AddressMatcher, isTheirs: IsTheirs): Text[] {
  const texts: Text[] = [];
  let holder: Holder | undefined;
  for (const { path, value, form, start, end, parent } of scalarsIn(json)) {
    while (holder && holder.start !== parent && holder.depth >= path.length) holder = holder.outer;
    const names = path.filter((name) => name !== IN_ARRAY && name !== 'object');
    if (holder?.start !== parent)
      holder = { start: parent, depth: path.length, outer: holder, isNested: names.length > 1 };
    const [field = '', within = ''] = names.toReversed();
    const hasAddress = form !== 'bare' && addresses.areIn(value);
    if (form !== 'bare') texts.push({ value, form, start, end, field, within, holder, hasAddress });
    if (form === 'name') continue;

    if (path.at(-1)?.includes('mail') && hasAddress) {
      holder.emailPrefix = field.replace(/e?mail.*/, '');
      if (holder.isNested) holder.owner = 'them';
    } else if (field.includes('mail') && value.includes('@')) holder.owner ??= 'other';
    else if (holder.isNested && keysNamedIn(`${within}.${field}`, value, form === 'string').some(isTheirs))
      holder.owner = 'them';
  }
  return texts;
}

const ownerOf = (holder: Holder | undefined): Holder['owner'] => holder && (holder.owner ?? ownerOf(holder.outer));

/** A bare `name` may as well be a product's. */
const isWholeName = ({ field, within, holder }: Text): boolean =>
  WHOLE_NAME.test(field) || (field === 'name' && (PARTY.test(within) || holder.emailPrefix === ''));

const isName = (text: Text): boolean =>
  isWholeName(text) || GIVEN_NAME.test(text.field) || FAMILY_NAME.test(text.field);

const isPersonal = (text: Text): boolean => text.form === 'string' && (isName(text) || DETAIL.test(text.field));

/** Whether its place in the event shows it to be theirs. */
function standsWithThem(text: Text): boolean {
  const { form, field, holder } = text;
  if (form === 'string' && holder.isNested && holder.emailPrefix !== undefined) return true;
  if (!isPersonal(text)) return false;
  return ownerOf(holder) === 'them' || (!!holder.emailPrefix && field.startsWith(holder.emailPrefix));
}

const wordsOf = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? []).join(' ')} `;

/** The names of two words or more in one object. A single word is shared by too many, a family for one. */
function fullNamesIn(texts: readonly Text[]): string[] {
  const strings = texts.filter(({ form }) => form === 'string');
  const parts = [GIVEN_NAME, FAMILY_NAME].map((part) => strings.find(({ field }) => part.test(field))?.value);
  const names = [...strings.filter(isWholeName).map(({ value }) => value), parts.every(Boolean) ? parts.join(' ') : ''];
  return names.map(wordsOf).filter((name) => name.trim().includes(' '));
}

/** The texts of one object that have one of the names, and its personal fields if it is a part that bears such a name. */
function repeatsIn(members: readonly Text[], names: readonly string[]): Text[] {
  const hasName = (words: string) => names.some((name) => words.includes(name));
  const { isNested, owner } = members[0]!.holder;
  const isTheirPart = isNested && fullNamesIn(members).some(hasName);
  // Beside another address, the name is a namesake's.
  return members
    .filter((text) => text.form === 'string' && !(owner === 'other' && isPersonal(text)))
    .filter((text) => (isTheirPart && isPersonal(text)) || hasName(wordsOf(text.value)));
}

const byHolder = (texts: readonly Text[]): Text[][] => [...groupBy(texts, ({ holder }) => holder).values()];

/**
 * The insides of the strings of JSON text that are a person's, as offsets in bytes, each followed by a length. They are
 * those that hold one of the addresses, those that stand with an address or an id of theirs, and repeats of their name.
 */
export function personalSpans(json: string, addresses: AddressMatcher, isTheirs: IsTheirs = () => false): number[] {
  const texts = textsIn(json, addresses, isTheirs);
  const placed = texts.filter(standsWithThem);
  const names = [...new Set(byHolder(placed).flatMap(fullNamesIn))].slice(0, MOST_NAMES);
  const repeats = names.length > 0 ? byHolder(texts).flatMap((members) => repeatsIn(members, names)) : [];
  const found = new Set([...placed, ...repeats]);

  let [at, offset] = [0, 0];
  return texts
    .filter((text) => text.hasAddress || found.has(text))
    .flatMap(({ start, end }) => {
      offset += Buffer.byteLength(json.slice(at, start + 1));
      at = start + 1;
      return [offset, Buffer.byteLength(json.slice(at, end - 1))];
    });
}
