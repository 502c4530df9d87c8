import { parse } from 'lossless-json';
import type { Reply } from '#client';
import { connect } from '../client/connection.js';
import type { ClientOptions } from '../client/options.js';
import { printable, printJson } from '../client/output.js';
import { withReferences, writeYaml } from './file-writer.js';

export type ExportOptions = ClientOptions & { masked?: boolean };

export async function exportConfiguration(options: ExportOptions): Promise<void> {
  const text = await connect(options).text('/v1/configuration');
  const { secrets } = JSON.parse(text) as Reply<'get', '/v1/configuration'>;
  const { configuration } = parse(text) as { configuration: unknown };
  const written = withReferences(configuration, options.masked ? [] : secrets);
  if (options.json) printJson(written);
  // A character that a terminal would obey stands only in double quotes, where its escape means the same.
  else process.stdout.write(writeYaml(written).replace(/[^\n\t]+/g, printable));
}
