import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { DEFAULT_STORE_ID, sourceOptions, tenantId } from '#contracts';
import { unlessSecret } from '#webhook';
import type { Caller } from '../../access/caller.js';
import { refuseChanged } from '../../http/read-only-fields.js';
import { Connections } from '../../sources/connect/connect.service.js';
import { SourcesRepository, type StoredSource } from '../../sources/sources.repository.js';
import { newSource } from '../../sources/sources.schemas.js';
import { SourcesService } from '../../sources/sources.service.js';
import { valuesOf, type Kind, type Thing } from '../kind.js';
import { blanksOf } from '../values.js';

const entry = newSource.safeExtend({ uid: tenantId });
type Entry = z.infer<typeof entry>;

/** What a Shopware shop has handed over in its handshake. */
function handedOver({ options, secrets: { registration } }: StoredSource): string[] {
  if (!registration) return [];
  return options.api_url === registration.shop_url ? ['credentials', 'api_url'] : ['credentials'];
}

@Injectable()
export class SourceKind implements Kind<Entry> {
  readonly resource = 'sources';
  readonly entry = entry;
  readonly key = ['uid'];
  readonly defaults = { ...blanksOf(entry), ...sourceOptions.parse({}), store_id: DEFAULT_STORE_ID };
  /** Connecting a shop sets it outside the file. A reset would move the webhooks to an address that the shop may not reach. */
  readonly kept = ['ingest_url'];

  constructor(
    private readonly sources: SourcesRepository,
    private readonly service: SourcesService,
    private readonly connections: Connections,
  ) {}

  nameOf({ uid }: Entry): string {
    return uid;
  }

  async read(caller: Caller, id?: string): Promise<Thing[]> {
    const sources = id
      ? [await this.sources.find(caller, id)]
      : (await this.sources.list(caller, { limit: Number.MAX_SAFE_INTEGER - 1 })).data;
    return sources.map((source) => {
      const view = this.service.view(source);
      const uid = view.uid ?? view.id;
      const load_url = view.load_url && unlessSecret(view.load_url);
      return {
        id: view.id,
        name: uid,
        values: valuesOf(this, { ...view, ...source.secrets, uid }),
        shown: { credentials: { type: view.credentials_type }, ...view, uid, load_url },
        state: handedOver(source),
        unreadable: view.secrets_error,
      };
    });
  }

  async create(caller: Caller, given: Entry): Promise<string> {
    return (await this.service.create(caller, given)).id;
  }

  update(caller: Caller, { id, values }: Thing, { platform, ...change }: Partial<Entry>): Promise<unknown> {
    refuseChanged({ platform }, { platform: values.platform });
    return this.connections.update(caller, id, change);
  }

  remove(caller: Caller, { id }: Thing): Promise<void> {
    return this.connections.remove(caller, id);
  }
}
