import type { Dto, OrderDtoV2, ShopCredentials, Source, SourceOptions, SourceSecrets } from '#contracts';
import type { ShopHttp } from './api/shop-http.js';
import type { Kit, Permission, SubscribeOptions, Subscriptions, WebhookTarget } from './connection.js';
import type { Fields } from './reading/fields.js';

/** What a shop sent, by HTTP or as a record. Header names are in lower case. */
export interface ShopMessage {
  body: Buffer;
  headers: Readonly<Record<string, string | string[] | undefined>>;
}

/** Names the topic for a sender that puts it nowhere else. Over HTTP it is the query's `type`. */
export const TOPIC_HEADER = 'cartwire-topic';

/** Marks a rejected load, so that it is known again when it is resubmitted through the inbox. */
export const LOAD_HEADER = 'cartwire-load';

export const SYNCED_KINDS = ['order', 'product', 'customer'] as const;
export type SyncedKind = (typeof SYNCED_KINDS)[number];

/** What has a story. Stock and listings have their own only where the shop keeps them apart from the product. */
export type EntityKind = SyncedKind | 'inventory' | 'listing';

/** The platform's own object, with what its API keeps elsewhere. */
export interface Entity {
  fields: Fields;
  /** Further answers of the API, under names of the adapter's choice: shipments, stock, the parent product. */
  extras?: Record<string, Fields>;
  /** Further names of its store view. */
  views?: string[];
  /** Set by `load` on one that counts as deleted, but that the shop can still show. */
  trashed?: true;
  /** Set by `load` where a missing permission has blanked fields that the entity's webhooks carry. */
  partial?: true;
}

export const MILESTONE_TYPES = ['paid', 'shipped', 'refunded'] as const;
export type MilestoneType = (typeof MILESTONE_TYPES)[number];

/** What a message's topic says has happened. It counts where the entity's state agrees with it, or is silent. */
export const EVIDENCE = ['created', 'restored', ...MILESTONE_TYPES, 'cancelled', 'stock', 'listing'] as const;
export type Evidence = (typeof EVIDENCE)[number];

/** One payment, shipment or refund. Its id is the same in every message and answer about its order. */
export interface Milestone {
  id: string;
  /** When it took effect, in UTC, where the shop says. */
  at: string | null;
}

/**
 * What an order has passed, oldest first. A list is undefined where the object does not carry it. A payment counts
 * once it settles the whole order, and stays when it is refunded. A refund counts once its money is on its way back.
 */
export type Milestones = { [Type in MilestoneType]?: Milestone[] } & {
  cancelledAt?: string | null;
  /** Tells the last cancellation from an earlier one, where the shop keeps a history. */
  cancellationId?: string | null;
};

/** Something that the shop's API can be asked for: an entity, or a part of one under a name of the adapter's choice. */
export type Reference = { kind: SyncedKind; id: string } | { kind: 'part'; part: string; id: string };

export type Content =
  /** One that is `lacking` is loaded where the source has an API, and told as it came if that fails. */
  | { form: 'whole'; kind: EntityKind; entity: Entity; lacking?: true }
  /** Only named, or sent in part. A source with no API passes an entity on as a bare id, and drops a part. */
  | ({ form: 'thin' } & Reference)
  /** An `unconfirmed` one may be undone, or be of a draft. Where there is an API, it counts only if the entity is gone. */
  | { form: 'deleted'; kind: SyncedKind; id: string; unconfirmed?: true }
  /** Not yet the shop's business, such as a checkout in progress. Neither it nor its deletion is told. */
  | { form: 'draft'; kind: SyncedKind; id: string }
  /** Something that has no DTO. It flows as it came, as an event of this type. */
  | { form: 'foreign'; type: string; id: string | undefined; json: string };

/** What a message says about one entity. Which events follow from it is decided in `story/`, for all platforms. */
export interface Mention {
  content: Content;
  evidence?: Evidence;
  /** A topic of the shop's own invention about an entity. It flows under this type too, with the entity's DTO. */
  ownType?: string;
  /** The same for every repeat of this mention, and for no other. */
  key: string;
  occurredAt: string | null;
  /** The names of the store view or sales channel that the message itself gives. */
  views?: string[];
}

export interface Page {
  entities: Entity[];
  /** How many are left, this page included, where the shop says. */
  remaining?: number;
  /** Where the next page starts; undefined after the last. */
  next?: string;
}

/** An item at one location. */
export interface StockPlace {
  id: string;
  location: string;
}

/** Gives the locations at which some items have had stock. */
export type PlacesOf = (itemIds: string[]) => Promise<StockPlace[]>;

export interface ShopApi {
  /** Asks for something small that needs the credentials. */
  probe(): Promise<void>;
  /** The complete entity, or undefined if the shop has none. */
  load(kind: SyncedKind, id: string): Promise<Entity | undefined>;
  /** Those of up to a page of ids that the shop has, as a page lists them. It takes a few requests, not one for each. */
  loadMany?(kind: SyncedKind, ids: string[]): Promise<Entity[]>;
  /** Whether the shop may keep entities of a kind from these credentials, and then answers as for deleted ones. */
  mayHide?(kind: SyncedKind): Promise<boolean>;
  /** The entities that change with a part: an address's order, a parent's variants, the products that an order sold. */
  resolve?(part: string, id: string): Promise<{ kind: SyncedKind; id: string }[]>;
  /** Entities changed since a time, variants among them, in an order that further changes do not disturb. */
  page?(kind: SyncedKind, since: Date, cursor: string | undefined): Promise<Page>;
  /** Adds what a page leaves out, so that the entity maps exactly as a loaded one does. */
  complete?(kind: SyncedKind, entity: Entity): Promise<Entity>;
  /** A product's stock at each location, where that has stories of its own. One that has stopped stocking it has none. */
  stockOf?(product: Entity, placesOf: PlacesOf): Promise<Entity[]>;
  /** The other names of a store view, given the one that entities carry. */
  otherNamesOf?(view: string): Promise<string[]>;
  /** Tries each permission that Cartwire needs, and gives those that are refused. Rejects if the shop cannot be asked. */
  missingPermissions?(): Promise<Permission[]>;
  /** Sees to it that the shop sends every topic to the target, as far as its API allows. It is safe to repeat. */
  subscribe?(target: WebhookTarget, options: SubscribeOptions): Promise<Subscriptions>;
  /** Has the shop send the target a ping. Gives what may keep it from arriving, or undefined if none could be sent. */
  ping?(target: WebhookTarget): Promise<string | undefined>;
  /** Removes the webhooks that point at the target. */
  unsubscribe?(target: WebhookTarget): Promise<void>;
}

export type DtoOptions = Pick<SourceOptions, 'metadata_keys'> & Partial<Pick<SourceOptions, 'payload'>>;

/** All that Cartwire knows of one platform. An adapter verifies, loads and maps. It decides no event's type. */
export interface Adapter {
  /** The headers that `read` needs. They are kept with a rejected message. */
  headers: readonly string[];
  credentials: readonly ShopCredentials['type'][];
  sendsThin: boolean;
  /** Whether its API has `page`. */
  syncs: boolean;
  /** The kinds whose `page` lists all, because the shop cannot filter them by time. */
  unfilteredKinds?: readonly SyncedKind[];
  /** The kinds whose time can move without any webhook, as in an import. A sync that finds that blames no webhook. */
  unannouncedKinds?: readonly SyncedKind[];
  /** Whether the shop switches a webhook off after errors. Then a rejected message is answered with 200. */
  disablesFailingWebhooks: boolean;
  /** An unsigned request that only checks the address. */
  isPing?(message: ShopMessage): boolean;
  /** A signed message that says only that the shop's sender runs. One that sends any sends one each minute. */
  isHeartbeat?(message: ShopMessage): boolean;
  /** Why the message is not from this shop, or undefined if it is. */
  verify(message: ShopMessage, secrets: SourceSecrets): string | undefined;
  read(message: ShopMessage, source: Source): Mention[];
  /** A DTO's `updated_at` orders the observations of its entity, so it must never go back. */
  dto: {
    [Kind in SyncedKind]: (entity: Entity, options: DtoOptions) => Kind extends 'order' ? OrderDtoV2 : Dto<Kind>;
  } & {
    [Kind in 'inventory' | 'listing']?: (entity: Entity) => Dto<Kind>;
  };
  milestonesOf(entity: Entity, order: Dto<'order'>): Milestones;
  /** The names of an entity's store view or sales channel; undefined for one that belongs to the whole shop. */
  viewsOf?(kind: EntityKind, fields: Fields): string[] | undefined;
  /** Whether the shop says that the entity's store view is not to be reported. */
  isUnreported?(fields: Fields): boolean;
  /** Where a store view goes by several names, which sort this one is. */
  sortOfView?(name: string): string;
  /** What to install in a shop whose API cannot make the webhooks. */
  kit?(source: Source, target: WebhookTarget): Kit;
  connect(http: ShopHttp, baseUrl: string, credentials: ShopCredentials): ShopApi;
}

export function headerIn({ headers }: ShopMessage, name: string): string | undefined {
  const value = headers[name];
  return (typeof value === 'string' && value.trim()) || undefined;
}

/** The headers that are needed to read a message again. */
export const keptHeaders = (adapter: Adapter, message: ShopMessage): Record<string, string> =>
  Object.fromEntries(
    [...adapter.headers, LOAD_HEADER, 'traceparent'].flatMap((name) => {
      const value = headerIn(message, name);
      return value === undefined ? [] : [[name, value.slice(0, 500)]];
    }),
  );
