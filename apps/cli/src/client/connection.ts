import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiError } from '#client';
import { ADDRESSES_FILE, isSet, TOKEN_FILE } from '../local/stack-environment.js';
import { readConfig, SetupError } from '../setup.js';
import { Api } from './api.js';
import type { ClientOptions } from './options.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export type IngestOptions = ClientOptions & { ingestUrl?: string };

function baseUrl(text: string, option: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new SetupError(`${option} must be an address such as https://cartwire.example.com`);
  return url.origin + url.pathname.replace(/(\/v1|\/ingest\/events)?\/*$/, '');
}

/** Where things are. Options come first, then the environment, then what `cartwire up` keeps in its folder. */
function locate(options: IngestOptions) {
  const { env } = process;
  const config = readConfig(env);
  const kept = (name: string) => {
    const file = join(config.dataDir, name);
    return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
  };
  const up = JSON.parse(kept(ADDRESSES_FILE) ?? '{}') as { apiUrl?: string; ingestUrl?: string };
  const local = (key: 'apiPort' | 'ingestPort', url: string | undefined) =>
    url && !isSet(env, key) ? url : `http://127.0.0.1:${config[key]}`;

  const apiUrl = baseUrl(options.url ?? config.publicUrl ?? local('apiPort', up.apiUrl), '--url');
  const isLocal = [apiUrl, baseUrl(options.ingestUrl ?? apiUrl, '--ingest-url')].every(
    (url) => url === up.apiUrl || url === up.ingestUrl || LOOPBACK.test(new URL(url).hostname),
  );
  // The kept token is this machine's, and goes to no other.
  const token =
    options.token?.trim() ?? (env.CARTWIRE_TOKEN?.trim() || config.adminToken || (isLocal && kept(TOKEN_FILE)));
  if (!token)
    throw new SetupError('No token. Set CARTWIRE_TOKEN, or run this in the folder where `cartwire up` was started.');
  if (!/^[ -~]+$/.test(token)) throw new SetupError('The token holds a character that no token has. Copy it again.');
  const namesApi = options.url !== undefined || config.publicUrl !== undefined;
  const ingestUrl = config.ingestUrl ?? (namesApi ? undefined : local('ingestPort', up.ingestUrl));
  return { apiUrl, token, ingestUrl };
}

export function connect(options: ClientOptions): Api {
  const { apiUrl, token } = locate(options);
  return new Api({ url: apiUrl, token });
}

export async function connectIngest(options: IngestOptions): Promise<Api> {
  const { apiUrl, token, ingestUrl } = locate(options);
  const askApi = () =>
    new Api({ url: apiUrl, token }).get('/v1/installation').catch((error: ApiError) => {
      if (error.status !== 403) throw error;
      throw new ApiError('This key cannot ask the API where ingest is. Give --ingest-url.', error.status);
    });
  return new Api({
    url: baseUrl(options.ingestUrl ?? ingestUrl ?? (await askApi()).ingest_url, '--ingest-url'),
    token,
  });
}
