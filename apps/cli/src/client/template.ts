import { readFileSync } from 'node:fs';
import { SetupError } from '../setup.js';
import type { Api } from './api.js';
import { connect } from './connection.js';
import { decodeFile } from './input.js';
import type { ClientOptions } from './options.js';
import { print, printJson } from './output.js';

const CONTENT_TYPES: Record<string, string> = {
  json: 'application/json',
  xml: 'application/xml',
  csv: 'text/csv',
  txt: 'text/plain',
};

export interface TemplateOptions {
  /** A file's path. */
  template?: string;
  starter?: string;
  contentType?: string;
}
export type PreviewOptions = ClientOptions & TemplateOptions & { type?: string };

function fromFile(path: string, contentType?: string) {
  const extension = /\.(json|xml|csv|txt)(\.liquid)?$/.exec(path.toLowerCase())?.[1];
  const content_type = contentType ?? (extension && CONTENT_TYPES[extension]);
  if (!content_type) throw new SetupError(`The name of ${path} does not tell its format. Give --content-type.`);
  try {
    return { content_type, body: decodeFile(readFileSync(path)) };
  } catch (error) {
    throw new SetupError(`${path} cannot be read: ${(error as Error).message}`);
  }
}

async function fromStarter(api: Api, id: string, contentType?: string) {
  const { data } = await api.get('/v1/templates/starters');
  const { template } = data.find((starter) => starter.id === id.toLowerCase()) ?? {};
  if (!template)
    throw new SetupError(`There is no starter "${id}". Take one of ${data.map(({ id }) => id).join(', ')}.`);
  return { ...template, content_type: contentType ?? template.content_type };
}

/** The field `template`, if the options give one. */
export async function templateField(api: Api, { template, starter, contentType }: TemplateOptions) {
  if (template) return { template: fromFile(template, contentType) };
  if (starter) return { template: await fromStarter(api, starter, contentType) };
  if (contentType) throw new SetupError('--content-type goes with --template or --starter.');
  return {};
}

export async function preview(id: string, event_id: string | undefined, options: PreviewOptions): Promise<void> {
  const api = connect(options);
  const body = { event_id, type: options.type, ...(await templateField(api, options)) };
  const reply = await api.post('/v1/endpoints/{id}/preview', { id, body });
  if (options.json) printJson(reply);
  // A file or another program gets the very bytes.
  else if (!process.stdout.isTTY) process.stdout.write(reply.body ?? '');
  else reply.body?.trimEnd().split(/\r?\n/).forEach(print);
  if (reply.error) throw new SetupError(`This event would be held: ${reply.error}`);
}
