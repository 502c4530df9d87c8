// Tells by a field's path how it ties an event to a person. A path is matched once, and not in every event.
import { IN_ARRAY, plainName } from './scalars.js';
import { Tokens } from './tokens.js';

const WRAPPERS = /^(data\.)?(payload\.|reference\.)?(object\.)?/;
const OWN_ID = /^(entity)?id$/;
const OWN_NUMBER = /^(order\.)?(ordernumber|incrementid|number)$/;
const OWN_ORDER = /^order(id|\.id|\.entityid)$/;
const OWNER_ID = /^(order\.)?(ordercustomer\.)?customer(id|\.id|\.entityid)?$/;
const OWNER_EMAIL = /^(order\.)?((order)?customer\.?|contact)?email(address)?$|^customer$/;
const BILLING_EMAIL = /^(order\.)?billing(address\.|\.)?email$/;
const REFERENCES = [
  ['order', /(^|\.)order(s|ids?|s?\.id|s?\.entityid)?$/],
  ['number', /(^|\.)orders?\.?(number|incrementid)$/],
  ['customer', /(^|\.)customer(s|ids?|s?\.id|s?\.entityid)?$/],
] as const;
/** No field of interest lies deeper, but for references, which are known by their last names. */
const DEEPEST = 7;
/** The best first: WooCommerce's `date_created` is in the shop's own zone. */
export const CREATION_FIELDS = [
  'datecreatedgmt',
  'createdat',
  'order.createdat',
  'datecreated',
  'placedat',
  'orderdate',
];

const IDS = [
  ['id', OWN_ID],
  ['parentId', /^parentid$/],
  ['orderId', OWN_ORDER],
  ['customerId', OWNER_ID],
  ['bareNumber', /^number$/],
  ['number', OWN_NUMBER],
] as const;

export interface Meaning {
  /** The plain names that lead to it, without arrays. */
  tail: string;
  /** Which of the event's own ids it holds. */
  own?: (typeof IDS)[number][0];
  /** The kinds of entity that it refers to. */
  references: string[];
  isOwnerEmail: boolean;
  isBillingEmail: boolean;
  /** Its place in {@link CREATION_FIELDS}, or -1. */
  creationRank: number;
  /** Whether a value that is no address can matter. */
  matters: boolean;
}

export const referencesIn = (tail: string): string[] =>
  REFERENCES.filter(([, pattern]) => pattern.test(tail)).map(([kind]) => kind);

function meaningOf(names: readonly string[], depth: number): Meaning {
  const field = depth > DEEPEST ? '' : names.join('.').replace(WRAPPERS, '');
  const tail = names.filter((name) => name !== IN_ARRAY).join('.');
  const own = IDS.find(([, pattern]) => pattern.test(field))?.[0];
  const references = referencesIn(tail);
  const creationRank = CREATION_FIELDS.indexOf(field);
  return {
    tail,
    own,
    references,
    isOwnerEmail: OWNER_EMAIL.test(field),
    isBillingEmail: BILLING_EMAIL.test(field),
    creationRank,
    matters: own !== undefined || references.length > 0 || creationRank >= 0,
  };
}

/** Objects that are keyed by ids have ever new paths, so all are forgotten once there are this many. */
const MOST_PATHS = 10_000;
const LONGEST_NAME = 64;
let pathCount = 0;

class Path {
  private children: Map<string, Path> | undefined;
  private known: Meaning | undefined;

  constructor(
    private readonly names: readonly string[] = [],
    private readonly depth = 0,
  ) {}

  get meaning(): Meaning {
    this.known ??= meaningOf(this.names, this.depth);
    return this.known;
  }

  child(written: string): Path {
    return this.children?.get(written) ?? this.add(written);
  }

  private add(written: string): Path {
    // A copy, since a slice of a string keeps the whole event in memory. A long name can matter only by its end.
    const name = Buffer.from(written.slice(-LONGEST_NAME)).toString();
    const child = new Path([...this.names.slice(1 - DEEPEST), plainName(name)], this.depth + 1);
    pathCount++;
    if (pathCount <= MOST_PATHS && name === written) {
      this.children ??= new Map();
      this.children.set(name, child);
    }
    return child;
  }
}

let root = new Path();

/** Visits each value that may be an address, a telling id or a time of creation. `data` may be broken JSON. */
export function visitLinkFields(
  data: string,
  visit: (meaning: Meaning, value: string, isQuoted: boolean) => void,
): void {
  if (pathCount > MOST_PATHS) [root, pathCount] = [new Path(), 0];
  const tokens = new Tokens(data);
  const parents: Path[] = [];
  let path = root;
  for (let token = tokens.next(); token; token = tokens.next())
    if (token === 'name') {
      if (parents.length > 0) path = parents[parents.length - 1]!.child(tokens.value());
    } else if (token === 'object' || token === 'array') {
      parents.push(path);
      path = path.child(token === 'array' ? IN_ARRAY : '');
    } else if (token === 'close') path = parents.pop() ?? root;
    else if (tokens.mayHaveAtSign || path.meaning.matters) visit(path.meaning, tokens.value(), token === 'string');
}
