import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { ApiError, stringifyJson } from '#client';
import { LIMITS } from '#contracts';
import { connect } from '../client/connection.js';
import { decodeFile } from '../client/input.js';
import type { ClientOptions } from '../client/options.js';
import { print, printJson } from '../client/output.js';
import { SetupError } from '../setup.js';
import { ConfigurationFile } from './configuration-file.js';
import { differenceLines, withoutEnvironment } from './difference.js';

/** An apply may have to wait for another one. */
const TIMEOUT_MS = 300_000;

export type ApplyOptions = ClientOptions & { dryRun?: boolean; delete?: boolean };

async function textOf(path: string): Promise<string> {
  try {
    return decodeFile(await (path === '-' ? buffer(process.stdin) : readFile(path)));
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

export async function apply(path: string, options: ApplyOptions): Promise<void> {
  const api = connect(options);
  const file = new ConfigurationFile(path === '-' ? 'stdin' : path, await textOf(path), process.env);
  const body = stringifyJson({ configuration: file.configuration, dry_run: options.dryRun, delete: options.delete });
  if (Buffer.byteLength(body) > LIMITS.requestBytes)
    throw new SetupError(`${path} is larger than ${LIMITS.requestBytes} bytes as JSON. Split it into several files.`);

  const outcome = await api
    .post('/v1/configuration/apply', { body, signal: AbortSignal.timeout(TIMEOUT_MS) })
    .catch((error: unknown) => {
      if (!(error instanceof ApiError) || error.faults.length === 0) throw error;
      throw file.errorFor(
        error.faults.map((fault) => ({ ...fault, field: fault.field.replace(/^configuration\./, '') })),
      );
    });
  const shown = withoutEnvironment(outcome, file.references);
  if (options.json) printJson(shown);
  else differenceLines(shown).forEach(print);
}
