import { firmestKeys, idOfKey, isCustomerKey, isPartWithOrderId, escapeRegExp, AddressMatcher } from '#contracts';
import { plainEmail, plainId, unescaped } from '#contracts';
import type { ErasureWork, Links } from '#contracts';
import { PlacedKeys, type Place } from './placed-keys.js';

/** What one event tells of who the customer is. Events that tell the same make one clue. */
export type Clue = Place & Omit<Links, 'otherEmails'>;

/** An event is the customer's, or it is somebody else's and holds their address, or it has nothing of them. */
export type Relevance = 'theirs' | 'mention' | 'unrelated';

/**
 * One customer, as far as the clues tell: the accounts that have used the given address, the other addresses of
 * those accounts, and the orders under any of them. It goes no further, so that it cannot spread from person to person.
 */
export class Identity {
  /** Their accounts and orders, and the shipments, invoices and the like of those. */
  readonly entities = new PlacedKeys();
  /** The addresses that their accounts have used, besides the given one. */
  readonly otherEmails = new PlacedKeys();
  /** Those of them that another account uses too. Such an address, a shop's own for example, tells nobody apart. */
  readonly sharedEmails = new PlacedKeys();
  readonly email: string | undefined;
  private readonly mentions = new Map<string, AddressMatcher>();
  private readonly traces: RegExp;

  constructor(work: ErasureWork, clues: readonly Clue[]) {
    this.email = work.email && plainEmail(work.email);
    const home = { store: work.store_id!, source: work.source_id };
    const customerId = plainId(work.customer_id);
    if (customerId) this.entities.add(home, `customer/${customerId}`);
    for (const id of work.order_ids ?? []) this.entities.add(home, `order/${plainId(id) ?? id}`);

    const linked = work.linked && new Set(work.linked.flatMap((value) => [value, plainEmail(value)]));
    const records = clues.filter(({ subject }) => subject);
    this.findAccounts(records, (value) => linked?.has(value) ?? true);
    for (const clue of [...records, ...clues.filter(({ subject }) => !subject)])
      if (this.owns(clue, clue))
        for (const key of clue.keys)
          if (!isCustomerKey(key) || this.hasAccount(clue, clue)) this.entities.add(clue, key);

    const traces = [...this.ids, ...this.emails].map(escapeRegExp);
    this.traces = new RegExp(`(?<!\\w)(?:${traces.join('|')})(?!\\w)`, 'i');
  }

  get ids(): string[] {
    return [...new Set(this.entities.list().map(({ key }) => idOfKey(key)))];
  }

  /** Those that they share with others too. */
  get emails(): string[] {
    return [...new Set([...this.otherEmails.list().map(({ key }) => key), this.email ?? []].flat())];
  }

  /** A quick test that spares reading the fields of most events. */
  mayBeIn(text: string): boolean {
    return this.traces.test(unescaped(text));
  }

  /** What an event adds to the clues, if anything. */
  clueOf(place: Place, { otherEmails, ...links }: Links): Clue | undefined {
    const hasOwner = links.customerId !== undefined || links.emails.length > 0;
    const emails = hasOwner ? links.emails : otherEmails.filter((email) => this.hasEmail(place, email));
    const named = links.subject ? [] : links.named.filter((key) => this.entities.has(place, key));
    const clue = { ...place, ...links, emails: [...new Set(emails)], named };
    if (links.subject && links.customerId && emails.some((email) => this.hasEmail(place, email))) return clue;
    return links.keys.length > 0 && this.owns(place, clue) ? clue : undefined;
  }

  judge(place: Place, links: Links, text: string): Relevance {
    const isKnown = (key: string) => this.entities.has(place, key);
    const isKnownById = !isPartWithOrderId(links) && firmestKeys(links.keys).some(isKnown);
    if (isKnownById || this.owns(place, links)) return 'theirs';
    const isMentioned = this.mentionsAt(place).areIn(text);
    if (links.customerId !== undefined || links.emails.length > 0) return isMentioned ? 'mention' : 'unrelated';
    return isMentioned || links.named.some(isKnown) ? 'theirs' : 'unrelated';
  }

  /** Finds the addresses that are theirs in one shop, or with null in any. */
  mentionsAt(place: Place | null): AddressMatcher {
    const name = `${place?.store} ${place?.source}`;
    if (!this.mentions.has(name))
      this.mentions.set(name, new AddressMatcher(this.emails.filter((email) => this.hasEmail(place, email))));
    return this.mentions.get(name)!;
  }

  hasEmail(place: Place | null, email: string): boolean {
    return email === this.email || (this.otherEmails.has(place, email) && !this.sharedEmails.has(place, email));
  }

  private findAccounts(records: readonly Clue[], mayFollow: (value: string) => boolean): void {
    const registered = records.filter(({ customerId }) => customerId);
    for (const clue of registered)
      if (clue.emails.includes(this.email!) && mayFollow(clue.customerId!))
        this.entities.add(clue, `customer/${clue.customerId}`);
    for (const clue of registered)
      if (this.hasAccount(clue, clue))
        for (const email of clue.emails)
          if (email !== this.email && mayFollow(email)) this.otherEmails.add(clue, email);
    for (const clue of registered)
      if (!this.hasAccount(clue, clue))
        for (const email of clue.emails) if (this.otherEmails.has(clue, email)) this.sharedEmails.add(clue, email);
  }

  private hasAccount(place: Place, { customerId }: Pick<Links, 'customerId'>): boolean {
    return customerId !== undefined && this.entities.has(place, `customer/${customerId}`);
  }

  /** An invoice of their order is theirs, whatever number its sender has for the customer. */
  private owns(place: Place, links: Omit<Links, 'otherEmails'>): boolean {
    return (
      this.hasAccount(place, links) ||
      links.keys.some((key) => key.startsWith('order/') && this.entities.has(place, key)) ||
      links.emails.some((email) => this.hasEmail(place, email)) ||
      (!links.subject && links.named.some((key) => !isCustomerKey(key) && this.entities.has(place, key)))
    );
  }
}
