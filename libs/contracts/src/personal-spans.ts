// Finds what is one person's in an event that is also other people's, such as a gift order or a pick list.
import type { AddressMatcher } from './email-addresses.js';
import { groupBy } from './group-by.js';
import { isBuyersPart, isOfBuyer, textsIn, type IsTheirs, type Text } from './owned-texts.js';
import { isFullName, NameMatcher } from './personal-names.js';

const PARTY = /customer|recipient|buyer|contact|person|address|billing|shipto|billto|^(to|shipping|orders?)$/;
/** A flat object may tell of several people, each under a prefix. */
const PARTY_PREFIX = /^(bill|buyer|customer|ship|recipient|deliver|sender)?/;
const OF_RECIPIENT = /^(ship|recipient|deliver)/;
const GIVEN_NAME = /(first|given)name$/;
const FAMILY_NAME = /(last|family|sur)name$/;
const WHOLE_NAME = /(full|customer|recipient|buyer|contact|billing|shipto|billto)name$/;
const DETAIL =
  /middlename|company|street|housen|address(lines?)?\d?$|line\d$|city|town$|postal|postcode|zip|phone|mobile|^(tel|shipto|billto|recipient|buyer)$/;
/** Where a name is that of the shop or its staff, which other people's orders have too. */
const OF_SHOP = /^(pickup|return(?!s)|sender|(ship)?from|origin(?!al)|warehouse|store|shop(?!per))/;
/** Where a bare `name` is that of a carrier, an order or the like. */
const OF_THING = /group|plan|^(shipping|orders?)$/;

/** Whether its prefix is that of a field with their address, as with `gift_name` and `gift_email`. */
const isAddressed = ({ field, container }: Text): boolean =>
  container.prefixes.them.some((prefix) => field.startsWith(prefix) && (prefix !== '' || container.owner === 'them'));

/** A bare `name` may as well be a product's. */
const isWholeName = ({ field, within, container }: Text): boolean =>
  WHOLE_NAME.test(field) ||
  (field === 'name' && PARTY.test(within)) ||
  container.prefixes.them.some((prefix) => field === `${prefix}name`);

const isName = (text: Text): boolean =>
  isWholeName(text) || GIVEN_NAME.test(text.field) || FAMILY_NAME.test(text.field);

const isPersonal = (text: Text): boolean => isName(text) || DETAIL.test(text.field);

/** Whether its place in the event shows it to be theirs. */
function standsWithThem(text: Text): boolean {
  const { owner, nearestOwner, prefixes } = text.container;
  if (owner === 'them' && prefixes.them.length > 0) return true;
  return isPersonal(text) && (nearestOwner === 'them' || isAddressed(text));
}

/** Whether a name in this field of their order is to be looked for in the rest of the event. */
function mayNameThem(text: Text): boolean {
  const { field, within } = text;
  if (isAddressed(text) || /customer|buyer|recipient/.test(field)) return true;
  return !OF_SHOP.test(within) && !OF_SHOP.test(field) && !(field === 'name' && OF_THING.test(within));
}

/** Beside another's address, their name is a namesake's. But a buyer's address says nothing of who gets the parcel. */
function isNamesakes(text: Text): boolean {
  const { field, container } = text;
  if (!isPersonal(text) || container.nearestOwner !== 'other') return false;
  const isBeside = (prefix: string) => (isOfBuyer(prefix) ? !OF_RECIPIENT.test(field) : field.startsWith(prefix));
  return isBuyersPart(container) || container.prefixes.other.some(isBeside);
}

const byContainer = (texts: readonly Text[]): Text[][] => [...groupBy(texts, ({ container }) => container).values()];

const partyOf = ({ field }: Text): string => PARTY_PREFIX.exec(field)![0];

/** The full names in one object, under their prefixes. */
function fullNamesIn(members: readonly Text[]): { party: string; name: string }[] {
  return [...groupBy(members, partyOf)].flatMap(([party, texts]) => {
    const parts = [GIVEN_NAME, FAMILY_NAME].map((part) => texts.find(({ field }) => part.test(field))?.value);
    const names = [...texts.filter(isWholeName).map(({ value }) => value), parts.every(Boolean) ? parts.join(' ') : ''];
    return names.filter((name) => name && isFullName(name)).map((name) => ({ party, name }));
  });
}

/** The texts of one object that have one of the names, and the personal fields that go with such a name. */
function repeatsIn(members: readonly Text[], names: NameMatcher): Text[] {
  const texts = members.filter((text) => !isNamesakes(text));
  const borne = fullNamesIn(texts);
  const named = new Set(borne.map(({ party }) => party));
  const theirs = new Set(borne.filter(({ name }) => names.areInName(name)).map(({ party }) => party));
  const isTheirPart = !!members[0]!.container.part && theirs.size > 0;
  const isTheirParty = (party: string) => (party && named.has(party) ? theirs.has(party) : isTheirPart);
  const hasName = (text: Text) => (isName(text) ? names.areInName(text.value) : names.areIn(text.value));
  return texts.filter((text) => (isPersonal(text) && isTheirParty(partyOf(text))) || hasName(text));
}

/**
 * The insides of the strings of JSON text that are a person's, as offsets in bytes, each followed by a length. They are
 * those that hold one of the addresses, those that stand with an address or an id of theirs, and repeats of their name.
 */
export function personalSpans(json: string, addresses: AddressMatcher, isTheirs: IsTheirs = () => false): number[] {
  const texts = textsIn(json, addresses, isTheirs);
  const strings = texts.filter(({ form }) => form === 'string');
  const placed = strings.filter(standsWithThem);
  const fullNames = byContainer(placed.filter(mayNameThem)).flatMap(fullNamesIn);
  const names = fullNames.length > 0 && new NameMatcher(fullNames.map(({ name }) => name));
  const repeats = names ? byContainer(strings).flatMap((members) => repeatsIn(members, names)) : [];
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
