import type { Source } from '#contracts';
import type { Entity, Page, PlacesOf, ShopApi, SyncedKind } from '../adapter.js';
import { ADAPTERS } from '../adapters.js';
import type { Permission, SubscribeOptions, Subscriptions, WebhookTarget } from '../connection.js';
import { needsOtherNames } from '../story/stores.js';
import { ShopError } from '../faults.js';
import { authorization } from './authorization.js';
import type { ShopHttp } from './shop-http.js';

/** One source's way to its shop: the platform's API, a URL template, or both. */
export class ShopClient {
  private readonly api: ShopApi | undefined;

  constructor(
    private readonly source: Source,
    private readonly http: ShopHttp,
  ) {
    const { api_url } = source.options;
    const { credentials } = source.secrets;
    if (api_url && credentials)
      this.api = ADAPTERS[source.platform].connect(http, api_url.replace(/\/+$/, ''), credentials);
  }

  /** Rejects with the reason if the shop cannot be asked. A template passes if it knows of no order 0. */
  async probe(): Promise<void> {
    await (this.source.secrets.load_url ? this.load('order', '0') : this.required.probe());
  }

  async missingPermissions(): Promise<Permission[]> {
    return (await this.api?.missingPermissions?.()) ?? [];
  }

  /** Whether the shop's webhooks can be looked after through its API. */
  get subscribes(): boolean {
    return this.api?.subscribe !== undefined;
  }

  async subscribe(target: WebhookTarget, options: SubscribeOptions): Promise<Subscriptions | undefined> {
    return this.api?.subscribe?.(target, options);
  }

  async ping(target: WebhookTarget): Promise<string | undefined> {
    return this.api?.ping?.(target);
  }

  async unsubscribe(target: WebhookTarget): Promise<void> {
    await this.api?.unsubscribe?.(target);
  }

  /** Undefined if the shop has no such entity. */
  async load(kind: SyncedKind, id: string): Promise<Entity | undefined> {
    const { load_url, credentials } = this.source.secrets;
    if (!load_url) return this.required.load(kind, id);
    const address = new URL(load_url.replaceAll('{kind}', kind).replaceAll('{id}', encodeURIComponent(id)));
    const url = address.origin + address.pathname;
    const query = Object.fromEntries(address.searchParams);
    const fields = await this.http.find({ url, query, headers: () => authorization(credentials, url, query) });
    return fields && { fields };
  }

  /** The entities that change with a part. Only the platform's API knows them. */
  async resolve(part: string, id: string): Promise<{ kind: SyncedKind; id: string }[]> {
    const api = this.source.unreadable ? this.required : this.api;
    return (await api?.resolve?.(part, id)) ?? [];
  }

  page(kind: SyncedKind, since: Date, cursor: string | undefined): Promise<Page> {
    if (!this.required.page) throw new ShopError(`A ${this.source.platform} source cannot be synced`);
    return this.required.page(kind, since, cursor);
  }

  get loadsMany(): boolean {
    return this.required.loadMany !== undefined;
  }

  loadMany(kind: SyncedKind, ids: string[]): Promise<Entity[]> {
    return this.required.loadMany!(kind, ids);
  }

  /** Past any template, whose 404 does not show that the shop lacks the entity. */
  loadFromApi(kind: SyncedKind, id: string): Promise<Entity | undefined> {
    return this.required.load(kind, id);
  }

  async mayHide(kind: SyncedKind): Promise<boolean> {
    return (await this.api?.mayHide?.(kind)) ?? false;
  }

  async stockOf(product: Entity, placesOf: PlacesOf): Promise<Entity[]> {
    return (await this.api?.stockOf?.(product, placesOf)) ?? [];
  }

  /** Adds what a page leaves out. */
  async complete(kind: SyncedKind, entity: Entity): Promise<Entity> {
    return (await this.api?.complete?.(kind, entity)) ?? entity;
  }

  /** Adds the other names of the entity's store view, where the source's map may use them. */
  async locate(kind: SyncedKind, entity: Entity): Promise<Entity> {
    const view = needsOtherNames(this.source, kind, entity);
    if (view === undefined) return entity;
    return { ...entity, views: await this.api?.otherNamesOf?.(view) };
  }

  private get required(): ShopApi {
    if (this.source.unreadable) throw new ShopError(this.source.unreadable);
    if (!this.api) throw new ShopError('The source has no api_url with credentials');
    return this.api;
  }
}
