import { Injectable } from '@nestjs/common';
import { idOfKey, type ErasureWork } from '#contracts';
import { SecretBox } from '#runtime';
import type { Caller } from '../access/caller.js';
import { BODY_BYTES } from '../http/input.js';
import { badField, Problem } from '../http/problem.js';
import { LogReader } from '../storage/log-reader.service.js';
import { SearchIndex } from '../storage/search-index.service.js';
import { eventsToRead } from './candidates.js';
import * as log from './erasure.repository.js';
import type { ErasurePreview, PreviewRequest } from './erasure.schemas.js';
import { Erasure } from './erasure.service.js';
import { Identity, type Clue } from './identity.js';
import { searchOn, startSearch, type Search } from './search.js';

/** How long one request searches before it answers with a cursor. */
const TURN_MS = 3000;
const PAGE = 500;
const LISTED_ORDERS = 100;

/** All that a preview has found so far. Its caller keeps it, sealed, so nothing of the customer is stored here. */
interface Cursor {
  work: ErasureWork;
  search: Search;
  checked: number;
  total: number;
  counts: Omit<ErasurePreview['counts'], 'orders'>;
}

const distinct = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

function describe(work: ErasureWork, clues: Clue[]) {
  const identity = new Identity(work, clues);
  const entities = (kind: string) => identity.entities.list().filter(({ key }) => key.startsWith(`${kind}/`));
  const numbers = new Map<string, string>();
  for (const { store, keys } of clues) {
    const number = keys.find((key) => key.startsWith('number/'));
    if (number) for (const key of keys) numbers.set(`${store} ${key}`, idOfKey(number));
  }
  const others = identity.otherEmails.list();
  const emails = (areTheirs: boolean) =>
    distinct(others.filter((one) => identity.hasEmail(one, one.key) === areTheirs).map(({ key }) => key));
  return {
    customers: distinct(entities('customer').map(({ store, key }) => ({ store_id: store, id: idOfKey(key) }))),
    other_emails: emails(true),
    shared_emails: emails(false),
    orders: distinct(
      entities('order').map(({ store, key }) => ({
        store_id: store,
        id: idOfKey(key),
        number: numbers.get(`${store} ${key}`) ?? null,
      })),
    ),
  };
}

/** Shows what an erasure would remove, by the same search. It changes nothing. */
@Injectable()
export class Preview {
  constructor(
    private readonly erasure: Erasure,
    private readonly reader: LogReader,
    private readonly index: SearchIndex,
    private readonly box: SecretBox,
  ) {}

  async show(caller: Caller, { cursor: sealed, ...request }: PreviewRequest): Promise<ErasurePreview> {
    const work = await this.erasure.workFor(caller, request);
    const cursor = sealed ? this.open(sealed, work) : await this.start(work);
    const deadline = Date.now() + TURN_MS;
    do await this.advance(cursor);
    while (cursor.search.at.stage !== 'done' && Date.now() < deadline);

    const { search, checked, total, counts } = cursor;
    const next_cursor = search.at.stage === 'done' ? null : this.box.seal(cursor);
    if (next_cursor && next_cursor.length > 0.9 * BODY_BYTES)
      throw new Problem(422, 'too_broad', 'The customer has too many orders for a preview: several thousand.');
    const { orders, ...person } = describe(work, search.claims);
    return {
      ...person,
      orders: orders.slice(-LISTED_ORDERS),
      counts: { orders: orders.length, ...counts },
      checked,
      total: Math.max(total, checked),
      next_cursor,
    };
  }

  private async start(work: ErasureWork): Promise<Cursor> {
    const total = await eventsToRead({ database: this.reader, index: this.index });
    const counts = { events: 0, unsent_deliveries: 0, rejected: 0, mentions: 0, echoes: 0 };
    return { work, search: startSearch(), checked: 0, total, counts };
  }

  private open(sealed: string, work: ErasureWork): Cursor {
    const { secrets: cursor } = this.box.openOr<Partial<Cursor>>(sealed, () => ({}));
    if (JSON.stringify(cursor.work) !== JSON.stringify(work))
      throw badField('cursor', 'must be the next_cursor of a preview of the same request');
    return cursor as Cursor;
  }

  private async advance(cursor: Cursor): Promise<void> {
    const { finds, next } = await searchOn(
      { database: this.reader, index: this.index },
      cursor.work,
      cursor.search,
      PAGE,
    );
    const deliveries = finds.theirs.length > 0 ? await log.deliveriesOf(this.reader, finds.theirs) : [];
    const { counts } = cursor;
    counts.events += finds.theirs.length;
    counts.unsent_deliveries += deliveries.filter(({ status }) => !['delivered', 'cancelled'].includes(status)).length;
    for (const name of ['rejected', 'mentions', 'echoes'] as const) counts[name] += finds[name].length;
    cursor.checked += finds.read;
    cursor.search = next;
  }
}
