import type { Source } from '#contracts';
import type { Config } from '#runtime';

const LOCAL_HOST = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1?\]|0\.0\.0\.0)$/;

const isLocal = (url: string): boolean => LOCAL_HOST.test(new URL(url).hostname);

/** Where the source's shop posts. Only a path if neither the source nor the installation names an address. */
export const urlOf = (config: Config, { id, options }: Source): string =>
  `${(options.ingest_url ?? config.ingestUrl ?? '').replace(/\/+$/, '')}/ingest/sources/${id}`;

/** Why Cartwire cannot tell at which address the shop reaches it, or undefined if it can. */
export function addressProblem({ ingestUrl }: Config, { options }: Source): string | undefined {
  if (options.ingest_url) return undefined;
  if (!ingestUrl) return 'CARTWIRE_INGEST_URL is not set';
  if (isLocal(ingestUrl) && options.api_url && !isLocal(options.api_url))
    return `${ingestUrl} cannot be reached from another machine`;
  return undefined;
}

/** The address to give to the shop, unless {@link addressProblem} finds a reason against it. */
export const targetUrlOf = (config: Config, source: Source): string | undefined =>
  addressProblem(config, source) ? undefined : urlOf(config, source);
