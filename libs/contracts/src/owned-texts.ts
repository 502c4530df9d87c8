// Reads the strings of an event, and tells by addresses and ids whose each of its objects is.
import type { AddressMatcher } from './email-addresses.js';
import { keysNamedIn } from './links.js';
import { IN_ARRAY, plainName, scalarsIn, type Scalar } from './scalars.js';

/** A field is known by its last names. A rejected record may be nested without limit. */
const NEAREST_LEVELS = 8;
/** A name is matched again for each value under it, so of a longer one only the end counts. */
const LONGEST_NAME = 200;
/** Each field is compared with the prefixes of its object's addresses, so their number is bounded. */
const MOST_PREFIXES = 20;
const WRAPPERS = [IN_ARRAY, 'object', 'platformobject'];
const EMAIL_FIELD = /mail|^address$/;
/** Shops keep a line's options and an order's metadata as pairs, such as `{"name":"Recipient email","value":…}`. */
const [LABEL, LABELLED] = [/^(name|key|label)$/, /^(display)?value$/];

/**
 * How firmly something says whose an order is. An order in a list may have its buyer's address beside that of a gift's
 * recipient, or under an id that is another's too.
 */
const CLAIM = { none: 0, anyAddress: 1, id: 2, billing: 3, buyer: 4 };

/** The claim of an address in a field with this prefix, or in a part with this name. */
function claimOf(party: string): number {
  if (/^((order)?customer|buyer|contact)?$/.test(party)) return CLAIM.buyer;
  return /^billing(address)?$/.test(party) ? CLAIM.billing : CLAIM.anyAddress;
}

export const isOfBuyer = (party: string): boolean => claimOf(party) >= CLAIM.billing;

type Owner = 'them' | 'other';

/** An object, an array, or all the pairs of one object. */
export interface Container {
  start: number;
  depth: number;
  outer: Container | undefined;
  /** Its name if it is a part of the event, such as `recipient`, and not the event's own object or a list. */
  part?: string;
  /** What stands beside `email` in the fields that have an address: `recipient` for `recipient_email`. */
  prefixes: Record<Owner, string[]>;
  claims: Record<Owner, number>;
  /** Whose it is by its own addresses and ids, and those of its buyer. */
  owner?: Owner;
  /** The same, or else that of the nearest container around it that has an owner. */
  nearestOwner?: Owner;
  /** Of a pair, the plain name of its value. */
  label?: string;
  pairs?: Container;
}

export interface Text extends Pick<Scalar, 'value' | 'form' | 'start' | 'end'> {
  /** The plain names of its member and of the member around that. */
  field: string;
  within: string;
  container: Container;
  hasAddress: boolean;
}

/** Whether an order or an account, named by a key such as `order/7`, is theirs. */
export type IsTheirs = (key: string) => boolean;

/** Whether it is an order's `customer`, `billing_address` or the like. A `contact` may as well be the carrier's. */
export const isBuyersPart = ({ part }: Container): boolean => !!part && part !== 'contact' && isOfBuyer(part);

function claim({ claims }: Container, owner: Owner, firmness: number): void {
  claims[owner] = Math.max(claims[owner], firmness);
}

/** `containers` has each one before those inside it. */
function findOwners(containers: readonly Container[]): void {
  for (const { outer, part, claims } of containers.filter(isBuyersPart).reverse())
    for (const owner of ['them', 'other'] as const)
      if (outer) claim(outer, owner, Math.min(claims[owner], claimOf(part!)));
  for (const container of containers) {
    const { part, claims, outer } = container;
    if (part && claims.them > CLAIM.none && claims.them >= claims.other) container.owner = 'them';
    else if (claims.other > CLAIM.none) container.owner = 'other';
    // The recipient of a gift is not its buyer.
    const isApart = isBuyersPart(container) && outer?.owner === 'them' && outer.claims.them === CLAIM.anyAddress;
    container.nearestOwner = container.owner ?? (isApart ? undefined : outer?.nearestOwner);
  }
}

const endOf = (name: string): string => name.slice(-LONGEST_NAME);

const namesIn = (path: readonly string[]): string[] => path.filter((name) => !WRAPPERS.includes(name)).map(endOf);

export function textsIn(json: string, addresses: AddressMatcher, isTheirs: IsTheirs): Text[] {
  const texts: Text[] = [];
  const containers: Container[] = [];
  const added = (place: Omit<Container, 'prefixes' | 'claims'>): Container => {
    containers.push({ ...place, prefixes: { them: [], other: [] }, claims: { them: CLAIM.none, other: CLAIM.none } });
    return containers.at(-1)!;
  };
  let open: Container | undefined;
  for (const { path, value, form, start, end, parent } of scalarsIn(json)) {
    while (open && open.start !== parent && open.depth >= path.length) open = open.outer;
    const isMember = path.at(-1) !== IN_ARRAY;
    if (open?.start !== parent) {
      const part = isMember ? namesIn(path.slice(-NEAREST_LEVELS, -1)).at(-1) : undefined;
      open = added({ start: parent, depth: path.length, outer: open, part });
    }
    const [member = '', within = ''] = namesIn(path.slice(-NEAREST_LEVELS)).reverse();
    const { label, outer } = open;
    let [field, container] = [member, open];
    if (form === 'string' && LABEL.test(member)) open.label = endOf(plainName(value));
    else if (form === 'string' && LABELLED.test(member) && label && outer) {
      outer.pairs ??= added({ start: parent, depth: path.length, outer });
      [field, container] = [label, outer.pairs];
    }

    const hasAddress = form !== 'bare' && addresses.areIn(value);
    if (form !== 'bare') texts.push({ value, form, start, end, field, within, container, hasAddress });
    if (form === 'name') continue;

    if (isMember && EMAIL_FIELD.test(field) && (hasAddress || /\S@\S/.test(value))) {
      const [owner, prefix] = [hasAddress ? 'them' : 'other', field.replace(/e?mail|address|\d/g, '')] as const;
      if (container.prefixes[owner].length < MOST_PREFIXES) container.prefixes[owner].push(prefix);
      claim(container, owner, claimOf(prefix));
    } else if (keysNamedIn(`${within}.${field}`, value, form === 'string').some(isTheirs))
      claim(container, 'them', CLAIM.id);
  }
  findOwners(containers);
  return texts;
}
