import { setTimeout as sleep } from 'node:timers/promises';
import type { Schemas } from '#client';
import type { Api } from '../client/api.js';
import { connect } from '../client/connection.js';
import type { ClientOptions } from '../client/options.js';
import { print, printJson, Progress, remark } from '../client/output.js';
import { SetupError } from '../setup.js';
import { allSources } from './sources.js';

const POLL_MS = 300;

type SyncView = Schemas['SourceSync'];

export type SyncOptions = ClientOptions & { since: string; kind?: SyncView['kinds'] };

const counts = ({ source_id, checked, published, skipped }: SyncView): string =>
  `${source_id}: ${checked} checked, ${published} published${skipped > 0 ? `, ${skipped} skipped` : ''}`;

/** The API does the work, so a sync goes on if this command is interrupted. */
export async function sync(given: string[], options: SyncOptions): Promise<void> {
  const api = connect(options);
  const ids = given.length > 0 ? given : (await allSources(api)).flatMap(({ id, can_sync }) => (can_sync ? id : []));
  if (ids.length === 0) throw new SetupError('No source can be synced: that needs api_url and credentials.');

  const ended = [];
  for (const id of ids) {
    const body = { since: options.since, kinds: options.kind };
    const result = await follow(api, await api.post('/v1/sources/{id}/syncs', { id, body }));
    ended.push(result);
    if (!options.json) print(`${counts(result)}; ${result.status}`);
    if (result.error) remark(result.status === 'failed' ? result.error : `The last one skipped: ${result.error}`);
  }
  if (options.json) printJson(ended);
  if (ended.some(({ status, skipped }) => status !== 'done' || skipped > 0))
    throw new SetupError('Not everything was reconciled.');
}

async function follow(api: Api, state: SyncView): Promise<SyncView> {
  const progress = new Progress();
  while (state.status === 'running') {
    progress.show(`${counts(state)}; at ${state.kind}s${state.remaining ? `, ${state.remaining} to go` : ''}`);
    await sleep(POLL_MS);
    state = await api.get('/v1/sources/{id}/syncs/{sync_id}', { id: state.source_id, sync_id: state.id });
  }
  progress.clear();
  return state;
}
