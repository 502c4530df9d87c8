import { Inject, Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { endpointOptions, newId, type EndpointSecrets, type EndpointStatus } from '#contracts';
import { openEndpointSecrets, Settings } from '#database';
import { CONFIG, SecretBox, sharedClock, type Config } from '#runtime';
import { checkEndpoint, Egress, generateSecret, parseEndpointUrl, parseTarget, requirePublicUrl } from '#webhook';
import { scopeOf, type Caller } from '../access/caller.js';
import { grantable, Scopes } from '../access/scopes.service.js';
import { Changes } from '../changes/changes.service.js';
import { repeats } from '../http/read-only-fields.js';
import { checkExpected, stamped } from '../http/expected.js';
import type { Page } from '../http/fields.js';
import { conflict, forbidden } from '../http/problem.js';
import { EndpointRow } from '../storage/entities.js';
import { oneOf, pageThrough, rowsWithin, sqlIn } from '../storage/settings.repository.js';
import { idsMatching } from './endpoint-search.js';
import { patchSecrets, rotateSecret } from './endpoint-secrets.js';
import { checkPins } from './endpoint-versions.js';
import { presentEndpoint } from './endpoint-view.js';
import type {
  EndpointPatch,
  EndpointQuery,
  EndpointView,
  EndpointWithSecret,
  NewEndpoint,
  Rotation,
} from './endpoints.schemas.js';

function statusChange(from: EndpointStatus, to: EndpointStatus = from): Partial<EndpointRow> {
  if (to === from) return {};
  return {
    status: to,
    disabled_reason: to === 'disabled' ? 'manual' : null,
    ...(to === 'active' && { enabled_at: new Date() }),
  };
}

/** A uid is unique in the installation, and a file takes over the endpoint that has it. So it is for staff to give. */
function checkUid({ role }: Caller, given: string | null | undefined, stored: string | null = null): void {
  if (role === 'portal' && given !== undefined && given !== stored) throw forbidden('uid: a portal link cannot set it');
}

@Injectable()
export class Endpoints {
  private readonly egress: Egress;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly source: DataSource,
    private readonly changes: Changes,
    private readonly box: SecretBox,
    private readonly scopes: Scopes,
    private readonly settings: Settings,
  ) {
    this.egress = new Egress(config);
  }

  async create(caller: Caller, input: NewEndpoint): Promise<EndpointWithSecret> {
    checkUid(caller, input.uid);
    const scope = await this.scopes.grant(caller, input);
    const secrets = patchSecrets(
      { url: '', secret: generateSecret(input.key_type), previous: [], headers: {}, auth: null, tls: null },
      input,
    );
    const sealed = await this.checked(input, secrets);
    await this.settings.confirmPatiently();
    // On the clock that all services share, since it is compared with ingest's time of acceptance.
    const now = sharedClock.now();
    const row: EndpointRow = {
      id: newId('ep'),
      status: 'active',
      disabled_reason: null,
      created_at: now,
      enabled_at: now,
      deleted_at: null,
      ...statusChange('active', input.status),
      ...scope,
      ...sealed,
    };
    return this.changes.inEntities(caller, async (manager) => {
      await checkPins(sqlIn(manager), row.options.schema_versions);
      await manager.insert(EndpointRow, row);
      return { ...this.present(row), secret: secrets.secret };
    });
  }

  async list(caller: Caller, { status, uid, search, ...page }: EndpointQuery): Promise<Page<EndpointView>> {
    const rows = this.visibleTo(caller);
    if (status) rows.andWhere('row.status = :status', { status });
    if (uid) rows.andWhere(`coalesce(row.options ->> 'uid', row.id) = :uid`, { uid });
    if (search)
      rows.andWhere('row.id = ANY(:found)', { found: await idsMatching(this.visibleTo(caller), caller, search) });
    await this.settings.confirmPatiently();
    return pageThrough(rows, page, (row) => this.present(row));
  }

  visibleTo(caller: Caller) {
    return rowsWithin(caller.changeSet?.manager ?? this.source.manager, EndpointRow, caller);
  }

  /** All of a caller's endpoints or one, to compare them with a configuration. No reply may hold `secrets`. */
  async withSecrets(caller: Caller, id?: string): Promise<{ view: EndpointView; secrets: EndpointSecrets }[]> {
    if (!id) await this.settings.confirmPatiently();
    const rows = id ? [await this.find(caller, id)] : await this.visibleTo(caller).getMany();
    return rows.map((row) => ({
      view: this.present(row),
      secrets: openEndpointSecrets(this.box, row.secrets).secrets,
    }));
  }

  /** Looks up the hosts of many addresses at once, so that the check of each finds its answer in the cache. */
  lookUpHosts(urls: string[]): Promise<unknown> {
    return Promise.allSettled(urls.map(async (url) => this.egress.check(parseTarget(url).dial)));
  }

  /** The endpoints that a limited caller owns. Null, for all, with an unlimited one. */
  async idsWithin(caller: Caller): Promise<string[] | null> {
    if (!caller.storeIds) return null;
    return (await this.visibleTo(caller).select('row.id').getMany()).map(({ id }) => id);
  }

  find(caller: Caller, id: string): Promise<EndpointRow> {
    return oneOf(this.visibleTo(caller), 'endpoint', id);
  }

  async get(caller: Caller, id: string): Promise<EndpointView> {
    const [row] = await Promise.all([this.find(caller, id), this.settings.confirmPatiently()]);
    return this.present(row);
  }

  async update(caller: Caller, id: string, { status, expected, ...patch }: EndpointPatch): Promise<EndpointView> {
    const namesScope = 'store_ids' in patch || 'account_ids' in patch || 'partner_id' in patch;
    if (namesScope) await this.find(caller, id).then(() => this.scopes.grant(caller, patch));
    const row = await this.change(caller, id, async (row, manager) => {
      const view = this.present(row);
      checkExpected(view, expected, { status, ...patch });
      checkUid(caller, patch.uid, view.uid);
      // A pause must work even for an endpoint whose address would be refused today.
      if (repeats(view, patch)) return statusChange(row.status, status);
      // From the locked row, or it would bring back a part of the scope that another edit has just removed.
      const scope = namesScope && grantable(caller, { ...scopeOf(row), ...patch });
      const stored = this.secretsOf(row, patch);
      const sealed = await this.checked(
        { ...row.options, ...patch },
        stamped(stored, patchSecrets(stored, patch)),
        row,
      );
      await checkPins(sqlIn(manager), sealed.options.schema_versions, row.options.schema_versions);
      return { ...statusChange(row.status, status), ...scope, ...sealed };
    });
    return this.present(row);
  }

  async rotate(caller: Caller, id: string, rotation: Rotation): Promise<EndpointWithSecret> {
    const row = await this.change(caller, id, (row) => {
      checkExpected(this.present(row), rotation.expected);
      const stored = this.secretsOf(row);
      return this.checked(row.options, stamped(stored, rotateSecret(stored, rotation)), row);
    });
    return { ...this.present(row), secret: this.box.open<EndpointSecrets>(row.secrets).secret };
  }

  async remove(caller: Caller, id: string): Promise<void> {
    await this.change(caller, id, () => Promise.resolve({ deleted_at: new Date() }));
  }

  /** Its `versions` come from the copy of the settings, so confirm that first. */
  private present(row: EndpointRow): EndpointView {
    return presentEndpoint(row, this.box, this.settings.catalogue);
  }

  /** Secrets that cannot be decrypted may still be readable with another key, so only a full set replaces them. */
  private secretsOf(row: EndpointRow, patch: EndpointPatch = {}): EndpointSecrets {
    const { secrets, unreadable } = openEndpointSecrets(this.box, row.secrets);
    if (unreadable && !(patch.url && patch.secret))
      throw conflict(`${unreadable}. Give url and secret again, with any headers, auth and tls.`);
    return secrets;
  }

  /** Parsing keeps only the options of `given`, so none of its secrets reaches the plain column. */
  private async checked(
    given: object,
    secrets: EndpointSecrets,
    before?: EndpointRow,
  ): Promise<Pick<EndpointRow, 'url' | 'options' | 'secrets'>> {
    const options = endpointOptions.parse(given);
    const stored = before && {
      secret: openEndpointSecrets(this.box, before.secrets).secrets.secret,
      scheme: before.options.signature_scheme,
    };
    // An endpoint that is thin already can still be paused or changed. Delivery holds its webhooks meanwhile.
    if (options.payload === 'thin' && before?.options.payload !== 'thin') requirePublicUrl(this.config);
    await checkEndpoint(this.egress, options, secrets, this.config.topicPrefix, stored);
    return { url: parseEndpointUrl(secrets.url).display, options, secrets: this.box.seal(secrets) };
  }

  /** Holds the row meanwhile, so that two changes at once do not undo each other. */
  private async change(
    caller: Caller,
    id: string,
    changesTo: (row: EndpointRow, manager: EntityManager) => Promise<Partial<EndpointRow>>,
  ): Promise<EndpointRow> {
    await this.settings.confirmPatiently();
    return this.changes.inEntities(caller, async (manager) => {
      const row = await oneOf(rowsWithin(manager, EndpointRow, caller).setLock('for_no_key_update'), 'endpoint', id);
      const changes = await changesTo(row, manager);
      if (Object.keys(changes).length > 0) await manager.update(EndpointRow, id, changes);
      return { ...row, ...changes };
    });
  }
}
