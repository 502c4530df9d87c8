import { join } from 'node:path';
import { readConfig, variableOf, type Config } from '../setup.js';
import { claimPort, LOOPBACK } from './ports.js';
import { secretInFile } from './secret-file.js';

export const TOKEN_FILE = 'admin-token';
/** `apiUrl` and `ingestUrl` as JSON, while `up` runs. */
export const ADDRESSES_FILE = 'addresses.json';

type Variables = Partial<Record<keyof Config, string | number>>;

export const environmentOf = (variables: Variables): Record<string, string> =>
  Object.fromEntries(Object.entries(variables).map(([key, value]) => [variableOf(key), String(value)]));

export const isSet = (env: NodeJS.ProcessEnv, key: keyof Config): boolean => Boolean(env[variableOf(key)]?.trim());

export interface StackEnvironment {
  /** The environment of the services. */
  env: NodeJS.ProcessEnv;
  apiUrl: string;
  ingestUrl: string;
}

/** Adds what a local installation has by default to the user's variables, and checks that its ports are free. */
export async function completeEnvironment(given: NodeJS.ProcessEnv, dir: string): Promise<StackEnvironment> {
  const config = readConfig(given);
  const host = isSet(given, 'host') ? config.host : LOOPBACK;
  const apiPort = await claimPort(config.apiPort, variableOf('apiPort'), host);
  const ingestPort = await claimPort(config.ingestPort, variableOf('ingestPort'), host);
  const isWildcard = ['0.0.0.0', '::'].includes(host);
  const authority = isWildcard ? LOOPBACK : host.includes(':') ? `[${host}]` : host;
  const [apiUrl, ingestUrl] = [`http://${authority}:${apiPort}`, `http://${authority}:${ingestPort}`];
  const variables: Variables = {
    host,
    apiPort,
    ingestPort,
    // On every address, the API serves other machines too, and a link to loopback would be wrong for them.
    ...(!isWildcard && { publicUrl: config.publicUrl ?? apiUrl }),
    ingestUrl: config.ingestUrl ?? ingestUrl,
    adminToken: config.adminToken ?? secretInFile(join(dir, TOKEN_FILE)),
    encryptionKey: config.encryptionKey ?? secretInFile(join(dir, 'encryption-key')),
    ...(!isSet(given, 'kafkaPartitions') && { kafkaPartitions: 2 }),
    ...(!isSet(given, 'kafkaCompression') && !config.kafkaBrokers && { kafkaCompression: 'none' }),
    // Set but empty means that no private network is allowed.
    ...(given[variableOf('allowedNetworks')] === undefined && { allowedNetworks: '127.0.0.0/8,::1/128' }),
  };
  // glibc would keep freed buffers in an arena for each of V8's threads.
  return { env: { MALLOC_ARENA_MAX: '2', ...given, ...environmentOf(variables) }, apiUrl, ingestUrl };
}
