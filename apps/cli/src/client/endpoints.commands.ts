import { readFileSync } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ListOptions, RotateOptions, SettingOptions, TestOptions } from './endpoints.js';
import { list, number, seconds, withConnection, type ClientOptions } from './options.js';
import type { PreviewOptions } from './template.js';

const load = () => import('./endpoints.js');

function header(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const colon = text.indexOf(':');
  if (colon < 1) throw new InvalidArgumentError('It must be "Name: value".');
  return { ...earlier, [text.slice(0, colon).trim()]: text.slice(colon + 1).trim() };
}

function field(text: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('It must be name=value.');
  if (!/^([[{"]|(-?[\d.]+|null|true|false)$)/.test(value)) return { ...earlier, [name]: value };
  try {
    return { ...earlier, [name]: JSON.parse(value) as unknown };
  } catch (error) {
    throw new InvalidArgumentError(`Its value is not JSON: ${(error as Error).message}`);
  }
}

/** A value may come from a file, so that a secret need not stand on the command line. */
function authMember(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, fromFile, value] = /^(\w+)(@?)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('It must be name=value or name@=file.');
  try {
    return { ...earlier, [name]: fromFile ? readFileSync(value, 'utf8') : value };
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

const withTemplate = (command: Command): Command =>
  command
    .option('--template <file>', 'a Liquid template for the body, such as order.xml.liquid')
    .addOption(new Option('--starter <id>', 'a ready template: chat, xml, csv or data').conflicts('template'))
    .option('--content-type <type>', "the template's, where the name of its file does not tell");

const withSettings = (command: Command): Command =>
  withTemplate(command)
    .option('--method <name>', 'POST, PUT or PATCH')
    .option('--uid <name>', 'a unique name of your own, which works in place of its id')
    .option('--description <text>', 'what it is for')
    .option('--type <types>', 'event types, such as order.*,product.updated', list)
    .option('--store <ids>', 'the stores whose events it gets', list)
    .option('--filter <cel>', 'a CEL expression over the envelope')
    .option('--payload <mode>', 'published, thin or latest')
    .option('--scheme <name>', 'the signature: standard, timestamped, split, body, svix, outpost or outpost_legacy')
    .option('--secret <secret>', 'a signing secret of your own')
    .option('--header <header>', '"Name: value"; repeat it for more', header)
    .option('--auth <name=value>', 'a member of auth, such as type=ssh_key; name@=file reads a file', authMember)
    .option('--ordering <mode>', 'none or entity')
    .option('--timeout-ms <ms>', 'how long an attempt may take', number)
    .option('--concurrency <count>', 'requests at one time', number)
    .option('--rate-limit <per-second>', 'requests in a second', number)
    .option('--set <name=value>', 'any other field of the API, such as batch={"max_events":50}', field);

export function registerEndpoints(program: Command): void {
  const endpoints = program.command('endpoints').description('manage the addresses that get webhooks');
  const command = (usage: string, description: string) =>
    withConnection(endpoints.command(usage)).description(description);

  command('list', 'list endpoints, newest first')
    .option('--status <status>', 'active, paused or disabled')
    .option('--search <text>', 'part of the id, URL or description')
    .action(async (options: ListOptions) => (await load()).listEndpoints(options));

  withSettings(
    command('create <target>', 'add an endpoint at an https, kafkas, amqps, sqs or sftp URL, and show its secret once'),
  ).action(async (target: string, options: SettingOptions) => (await load()).create({ ...options, target }));

  command('show <id>', "show an endpoint's settings").action(async (id: string, options: ClientOptions) =>
    (await load()).show(id, options),
  );

  withSettings(command('update <id>', 'change an endpoint').option('--target <url>', 'its new URL')).action(
    async (id: string, options: SettingOptions) => (await load()).update(id, options),
  );

  for (const [name, status, description] of [
    ['pause', 'paused', 'hold its deliveries'],
    ['resume', 'active', 'end a pause, and send what was held'],
    ['enable', 'active', 'bring back a disabled endpoint, and send what was held'],
  ] as const)
    command(`${name} <id>`, description).action(async (id: string, options: ClientOptions) =>
      (await load()).setStatus(id, status, options),
    );

  command('test <id>', 'send a test event, and wait for the answer')
    .option('--type <type>', 'its event type')
    .option('--store <id>', 'its store')
    .action(async (id: string, options: TestOptions) => (await load()).test(id, options));

  withTemplate(command('preview <id> [event]', 'print the body that it would be sent for a logged event'))
    .option('--type <type>', "without an event, take the catalogue's example of this (default: order.placed)")
    .action(async (id: string, event: string | undefined, options: PreviewOptions) =>
      (await import('./template.js')).preview(id, event, options),
    );

  command('rotate <id>', 'take a new signing secret, and show it once')
    .option('--overlap <span>', 'how long the old secret goes on signing (default: 24h)', seconds)
    .option('--secret <secret>', 'a signing secret of your own')
    .action(async (id: string, options: RotateOptions) => (await load()).rotate(id, options));

  command('delete <id>', 'delete an endpoint, and cancel its waiting deliveries').action(
    async (id: string, options: ClientOptions) => (await load()).remove(id, options),
  );
}
