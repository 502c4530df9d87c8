import type { Dto, DtoKind, ShopCredentials, Source, SourceSecrets } from '#contracts';
import type { ShopHttp } from './api/shop-http.js';
import type { Fields } from './reading/fields.js';

/** What a shop sent, by HTTP or as a record. Header names are in lower case. */
export interface ShopMessage {
  body: Buffer;
  headers: Readonly<Record<string, string | string[] | undefined>>;
}

/** Names the topic for a sender that puts it nowhere else. Over HTTP it is the query's `type`. */
export const TOPIC_HEADER = 'cartwire-topic';

/** The platform's own object, with what its API keeps elsewhere. */
export interface Entity {
  fields: Fields;
  shipments?: Fields[];
  /** Further names of its store view. */
  views?: string[];
}

export type Content =
  | { form: 'whole'; kind: DtoKind; entity: Entity }
  | { form: 'thin'; kind: DtoKind; id: string }
  | { form: 'deleted'; id: string }
  /** Something that has no DTO. It flows as it came. */
  | { form: 'foreign'; id: string | undefined; json: string };

/** One change that a message tells of. */
export interface Change {
  type: string;
  /** The same for every repeat of this change, and for no other change of this type. */
  key: string;
  /** Set where two changes may share a key, so that only the loaded entity tells them apart. */
  coarseKey?: boolean;
  occurredAt: string | null;
  /** The names of the store view or sales channel that the message itself gives. */
  views?: string[];
  content: Content;
}

export const SYNCED_KINDS = ['order', 'product', 'customer'] as const;
export type SyncedKind = (typeof SYNCED_KINDS)[number];

export interface Page {
  entities: Entity[];
  /** How many are left, this page included, where the shop says. */
  remaining?: number;
  /** Where the next page starts; undefined after the last. */
  next?: string;
}

export interface ShopApi {
  /** Asks for something small that needs the credentials. */
  probe(): Promise<void>;
  /** Undefined if the shop has no such entity. */
  load(kind: DtoKind, id: string): Promise<Entity | undefined>;
  /** Entities changed since a time, in an order that further changes do not disturb. */
  page?(kind: SyncedKind, since: Date, cursor: string | undefined): Promise<Page>;
  /** Adds what a page leaves out. */
  complete?(kind: DtoKind, entity: Entity): Promise<Entity>;
  /** The other names of a store view, given the one that entities carry. */
  otherNamesOf?(view: string): Promise<string[]>;
}

/** All that Cartwire knows of one platform. */
export interface Adapter {
  /** The headers that `read` needs. They are kept with a queued or rejected message. */
  headers: readonly string[];
  credentials: readonly ShopCredentials['type'][];
  sendsThin: boolean;
  /** Whether its API has `page`. */
  syncs: boolean;
  /** Whether the shop switches a webhook off after errors. Then a rejected message is answered with 200. */
  punishesErrors: boolean;
  /** An unsigned request that only checks the address. */
  isPing?(message: ShopMessage): boolean;
  /** Why the message is not from this shop, or undefined if it is. */
  verify(message: ShopMessage, secrets: SourceSecrets): string | undefined;
  read(message: ShopMessage, source: Source): Change[];
  dto: { [Kind in DtoKind]?: (entity: Entity) => Dto<Kind> };
  /** The names of an entity's store view or sales channel; undefined for one that belongs to the whole shop. */
  viewsOf?(kind: DtoKind, fields: Fields): string[] | undefined;
  /** Where a store view goes by several names, which sort this one is. */
  sortOfView?(name: string): string;
  connect(http: ShopHttp, baseUrl: string, credentials: ShopCredentials): ShopApi;
}

export function headerIn({ headers }: ShopMessage, name: string): string | undefined {
  const value = headers[name];
  return (typeof value === 'string' && value.trim()) || undefined;
}

/** The headers that are needed to read a message again. */
export const keptHeaders = (adapter: Adapter, message: ShopMessage): Record<string, string> =>
  Object.fromEntries(
    [...adapter.headers, 'traceparent'].flatMap((name) => {
      const value = headerIn(message, name);
      return value === undefined ? [] : [[name, value.slice(0, 500)]];
    }),
  );
