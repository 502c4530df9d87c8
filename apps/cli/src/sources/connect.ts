import { writeFile } from 'node:fs/promises';
import { ApiError, type Schemas } from '#client';
import type { Api } from '../client/api.js';
import { connect } from '../client/connection.js';
import type { ClientOptions } from '../client/options.js';
import { counted, print, printJson, remark } from '../client/output.js';
import { SetupError } from '../setup.js';
import { credentialsIn, type CredentialOptions } from './credentials.js';
import { allSources } from './sources.js';

export interface ConnectOptions extends ClientOptions, CredentialOptions {
  platform?: Schemas['Source']['platform'];
  shopUrl?: string;
  store?: string;
  name?: string;
  secret?: string;
  ingestUrl?: string;
  kit?: string;
}

const withoutSlash = (url: string | null | undefined) => url?.trim().replace(/\/+$/, '');

/** The source that is named, else the one of this shop and store, so that the command is safe to repeat. */
async function existingSource(api: Api, id: string | undefined, { platform, shopUrl, store }: ConnectOptions) {
  if (id) return api.get('/v1/sources/{id}', { id });
  if (!platform || !shopUrl) throw new SetupError('Name a source, or give --platform and --shop-url to make one.');
  const found = (await allSources(api, { api_url: shopUrl })).filter(
    (source) => source.platform === platform && (store ?? source.store_id) === source.store_id,
  );
  if (found.length > 1)
    throw new SetupError(`This shop has several sources. Name one: ${found.map(({ id }) => id).join(', ')}`);
  return found[0];
}

async function saveSource(api: Api, id: string | undefined, options: ConnectOptions): Promise<Schemas['Source']> {
  const { platform, shopUrl, store, name, secret } = options;
  const fields = { api_url: shopUrl, store_id: store, name, secret, credentials: credentialsIn(options) };
  const source = await existingSource(api, id, options);
  if (!source) {
    const made = await api.post('/v1/sources', { body: { platform: platform!, ...fields } });
    remark(`Made the source ${made.id}.`);
    return made;
  }
  if (platform && platform !== source.platform) throw new SetupError(`${source.id} is a ${source.platform} source.`);
  if (secret !== undefined && source.registered_shop_url !== null) {
    fields.secret = undefined;
    remark(
      `--secret is left out: the shop has registered, and setting it would undo that. Edit ${source.id} to do so.`,
    );
  }
  if (withoutSlash(shopUrl) === withoutSlash(source.api_url)) fields.api_url = undefined;
  const changes = Object.values(fields).some((value) => value !== undefined);
  return changes ? api.patch('/v1/sources/{id}', { id: source.id, body: fields }) : source;
}

function printOutcome({ url, webhooks, kit }: Schemas['SourceConnect'], kitFile: string | undefined): void {
  print(`The shop posts to ${url}`);
  if (webhooks && !kit) {
    const { created, restored, active } = webhooks;
    print(
      `${counted(created.length, 'webhook')} made, ${restored.length} switched on again, ${active.length} in order.`,
    );
  }
  if (!kit) return;
  print(`Saved ${kitFile}. To install it:`);
  kit.steps.forEach(({ text, command }, index) => {
    print(`${index + 1}. ${text}`);
    for (const line of command?.split('\n') ?? []) print(`     ${line}`);
  });
}

export async function connectSource(id: string | undefined, options: ConnectOptions): Promise<void> {
  const { url, token, ingestUrl } = options;
  const api = connect({ url, token });
  const source = await saveSource(api, id, options).catch((error: unknown) => {
    // Somebody else has just made the shop's source, and a second look finds it.
    if (error instanceof ApiError && error.status === 409) return saveSource(api, id, options);
    throw error;
  });
  const outcome = await api
    .post('/v1/sources/{id}/connect', { id: source.id, body: { ingest_url: ingestUrl } })
    .catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      throw new ApiError(error.message.replace(/^ingest_url:/, '--ingest-url'), error.status);
    });

  const kitFile = outcome.kit ? (options.kit ?? outcome.kit.filename.replace(/[^\w.-]/g, '_')) : undefined;
  // Only its owner may read the file, since the kit may hold the source's secret.
  if (kitFile)
    await writeFile(kitFile, await api.bytes('/v1/sources/{id}/kit', { id: source.id }), { mode: 0o600 }).catch(
      (error: Error) => {
        throw new SetupError(`The kit could not be saved: ${error.message}`);
      },
    );
  if (options.json) printJson({ id: source.id, ...outcome, kit_file: kitFile });
  else if (outcome.ok || kitFile) printOutcome(outcome, kitFile);
  if (outcome.error !== null) throw new SetupError(outcome.error);
}
