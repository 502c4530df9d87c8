import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { endpointOptions, tenantId } from '#contracts';
import { unlessSecret } from '#webhook';
import type { Caller } from '../../access/caller.js';
import { Bulk } from '../../bulk/bulk.service.js';
import { runOrDefer } from '../../changes/change-set.js';
import { newEndpoint, type EndpointView } from '../../endpoints/endpoints.schemas.js';
import { Endpoints } from '../../endpoints/endpoints.service.js';
import { MASK } from '../../http/masks.js';
import { valuesOf, type Kind, type Thing } from '../kind.js';
import { blanksOf } from '../values.js';

const entry = newEndpoint.safeExtend({ uid: tenantId });
type Entry = z.infer<typeof entry>;

/** A file goes further than a reply, so it leaves out a URL whose path may hold a secret. */
const addressesOf = ({ url, auth }: EndpointView) => ({
  url: unlessSecret(url),
  auth: auth?.type === 'oauth2' ? { ...auth, token_url: unlessSecret(auth.token_url) } : auth,
});

/** An endpoint that is older than a version does not get it. In another installation only a pin can say that. */
function pinsOf({ versions, schema_versions }: EndpointView): EndpointView['schema_versions'] {
  const behind = versions.filter(
    ({ pinned, schema_version, newest_version }) => !pinned && schema_version < newest_version,
  );
  return {
    ...schema_versions,
    ...Object.fromEntries(behind.map(({ type, schema_version }) => [type, schema_version])),
  };
}

@Injectable()
export class EndpointKind implements Kind<Entry> {
  readonly resource = 'endpoints';
  readonly entry = entry;
  readonly key = ['uid'];
  readonly defaults = { ...blanksOf(entry), ...endpointOptions.parse({}) };

  constructor(
    private readonly endpoints: Endpoints,
    private readonly bulk: Bulk,
  ) {}

  nameOf({ uid }: Entry): string {
    return uid;
  }

  async read(caller: Caller, id?: string): Promise<Thing[]> {
    return (await this.endpoints.withSecrets(caller, id)).map(({ view, secrets }) => {
      const shown = { ...view, uid: view.uid ?? view.id, schema_versions: pinsOf(view) };
      const isHeldByChoice = view.status === 'paused' || view.disabled_reason === 'manual';
      return {
        id: view.id,
        name: shown.uid,
        values: valuesOf(this, { ...shown, ...secrets }),
        shown: { ...shown, ...addressesOf(view) },
        state: isHeldByChoice ? [] : ['status'],
        unreadable: view.secrets_error,
      };
    });
  }

  prepare(entries: Entry[]): Promise<unknown> {
    return this.endpoints.lookUpHosts(entries.map(({ url }) => url));
  }

  async create(caller: Caller, given: Entry): Promise<string> {
    return (await this.endpoints.create(caller, given)).id;
  }

  update(caller: Caller, { id, values }: Thing, { key_type, ...patch }: Partial<Entry>): Promise<unknown> {
    const stored = values.auth as Entry['auth'];
    if (patch.auth?.type === 'oauth2' && patch.auth.token_url === MASK && stored?.type === 'oauth2')
      patch.auth = { ...patch.auth, token_url: stored.token_url };
    return this.endpoints.update(caller, id, patch);
  }

  async remove(caller: Caller, { id }: Thing): Promise<void> {
    await this.endpoints.remove(caller, id);
    await runOrDefer(caller, 'afterCommit', () => this.bulk.endWaiting(null, id));
  }
}
