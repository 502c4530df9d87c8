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
/** Where a bare `name` is that of the shop, a carrier or the like, which other people's orders have too. */
const NO_PERSON = /^(pickup|return|sender|(ship)?from|origin|warehouse|store|shop)|group|plan|^(shipping|orders?)$/;
/** What stands before `email` in a field that says whose an object is. */
const OWNER_PREFIX = /^(customer|buyer|billing|contact)?$/;
/** A field is known by its last names. A rejected record may be nested without limit. */
const NEAREST_LEVELS = 8;
/** Every string is searched for each name, so their number is bounded. */
const MOST_NAMES = 100;

/** An object or an array. */
interface Holder {
  start: number;
  depth: number;
  outer: Holder | undefined;
  /** Whether it is a part of the event, such as a recipient, and not the event's own object. */
  isNested: boolean;
  /** What stands before `email` in the field that has their address: `recipient` for `recipient_email`. */
  emailPrefix?: string;
  /** The same for each field that has somebody else's. */
  otherPrefixes: string[];
  hasTheirId?: boolean;
  /** Whose it is by its own addresses and ids. */
  owner?: 'them' | 'other';
  /** The same, or else that of the nearest holder around it that has an owner. */
  nearestOwner?: 'them' | 'other';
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

const prefixOf = (field: string): string => field.replace(/e?mail.*/, '');

/** An order in a list may have its buyer's address beside that of a gift's recipient, or under an id that is another's too. */
function ownerOf({ isNested, emailPrefix, otherPrefixes, hasTheirId }: Holder): Holder['owner'] {
  const isMarked = emailPrefix !== undefined || hasTheirId;
  const isOutranked = emailPrefix !== '' && otherPrefixes.some((prefix) => OWNER_PREFIX.test(prefix));
  if (isNested && isMarked && !isOutranked) return 'them';
  return otherPrefixes.length > 0 ? 'other' : undefined;
}

function textsIn(json: string, addresses: AddressMatcher, isTheirs: IsTheirs): Text[] {
  const texts: Text[] = [];
  const holders: Holder[] = [];
  let holder: Holder | undefined;
  for (const { path, value, form, start, end, parent } of scalarsIn(json)) {
    while (holder && holder.start !== parent && holder.depth >= path.length) holder = holder.outer;
    const names = path.slice(-NEAREST_LEVELS).filter((name) => name !== IN_ARRAY && name !== 'object');
    if (holder?.start !== parent) {
      holder = { start: parent, depth: path.length, outer: holder, isNested: names.length > 1, otherPrefixes: [] };
      holders.push(holder);
    }
    const [field = '', within = ''] = names.toReversed();
    const hasAddress = form !== 'bare' && addresses.areIn(value);
    if (form !== 'bare') texts.push({ value, form, start, end, field, within, holder, hasAddress });
    if (form === 'name') continue;

    if (path.at(-1)?.includes('mail') && value.includes('@') && !hasAddress) holder.otherPrefixes.push(prefixOf(field));
    else if (path.at(-1)?.includes('mail') && hasAddress)
      holder.emailPrefix = holder.emailPrefix === '' ? '' : prefixOf(field);
    else holder.hasTheirId ||= keysNamedIn(`${within}.${field}`, value, form === 'string').some(isTheirs);
  }
  for (const each of holders) {
    each.owner = ownerOf(each);
    each.nearestOwner = each.owner ?? each.outer?.nearestOwner;
  }
  return texts;
}

/** A bare `name` may as well be a product's. */
const isWholeName = ({ field, within, holder }: Text): boolean =>
  WHOLE_NAME.test(field) || (field === 'name' && (PARTY.test(within) || holder.emailPrefix === ''));

const isName = (text: Text): boolean =>
  isWholeName(text) || GIVEN_NAME.test(text.field) || FAMILY_NAME.test(text.field);

const isPersonal = (text: Text): boolean => text.form === 'string' && (isName(text) || DETAIL.test(text.field));

/** Whether its place in the event shows it to be theirs. */
function standsWithThem(text: Text): boolean {
  const { form, field, holder } = text;
  if (form === 'string' && holder.owner === 'them' && holder.emailPrefix !== undefined) return true;
  if (!isPersonal(text)) return false;
  return holder.nearestOwner === 'them' || (!!holder.emailPrefix && field.startsWith(holder.emailPrefix));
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
  const ofPerson = placed.filter(
    ({ field, within, holder }) => field !== 'name' || holder.emailPrefix === '' || !NO_PERSON.test(within),
  );
  const names = [...new Set(byHolder(ofPerson).flatMap(fullNamesIn))].slice(0, MOST_NAMES);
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
