import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { eventually } from '../../rig/index.js';
import { copyCheckout, shellEnv } from './checkout.js';
import { daemon, type Daemon } from './daemon.js';
import { nodeBinOf } from './node.js';
import { succeed, tool } from './tools.js';

/** One stage of the Dockerfile, built in a folder. */
export interface Image {
  name?: string;
  root: string;
  /** The folder of a Node.js of the base image's version. */
  nodeBin: string;
  workdir: string;
  env: Record<string, string>;
  user: string;
  entrypoint: string[];
}

function copy(words: string[], stage: Image, stages: Image[], context: string): void {
  const from = words[0]!.startsWith('--from=') ? words.shift()!.slice('--from='.length) : undefined;
  const source = from ? stages.find(({ name }) => name === from)!.root : context;
  const target = words.pop()!;
  for (const path of words) {
    const to = join(stage.root, resolve(stage.workdir, target), target.endsWith('/') ? basename(path) : '');
    cpSync(join(source, path), to, { recursive: true, verbatimSymlinks: true });
  }
}

/** Follows the Dockerfile's steps without a Docker engine. */
async function buildImage(dir: string): Promise<Image> {
  const context = await copyCheckout(join(dir, 'context'));
  const stages: Image[] = [];
  for (const line of readFileSync(join(context, 'Dockerfile'), 'utf8').split('\n')) {
    const [instruction, ...words] = line.split(' ');
    const [stage, rest] = [stages.at(-1)!, words.join(' ')];
    if (instruction === 'FROM') {
      const nodeBin = await nodeBinOf(words[0]!);
      const root = join(dir, `stage-${stages.length}`);
      stages.push({ name: words[2], root, nodeBin, workdir: '/', env: {}, user: '0', entrypoint: [] });
    } else if (instruction === 'WORKDIR') mkdirSync(join(stage.root, (stage.workdir = rest)), { recursive: true });
    else if (instruction === 'COPY') copy(words, stage, stages, context);
    else if (instruction === 'ENV') Object.assign(stage.env, Object.fromEntries(words.map((word) => word.split('='))));
    else if (instruction === 'USER') stage.user = rest.split(':')[0]!;
    else if (instruction === 'ENTRYPOINT') stage.entrypoint = JSON.parse(rest);
    else if (instruction === 'RUN') {
      const env = { ...shellEnv(stage.nodeBin), ...stage.env };
      await succeed('/bin/sh', ['-c', rest], { cwd: join(stage.root, stage.workdir), env });
    } else if (!['', '#', 'EXPOSE', 'CMD'].includes(instruction!)) throw new Error(`Cannot follow "${line}"`);
  }
  return stages.at(-1)!;
}

/** Builds the image once for a run of the checks. A check that comes second waits for the first one's result. */
export async function sharedImage(): Promise<Image> {
  const { CARTWIRE_TEST_IMAGE_DIR: parent } = process.env;
  if (!parent) throw new Error('Run this check with `npm run check:deploy`.');
  const dir = join(parent, 'image');
  const resultFile = join(dir, 'result.json');
  const isFirst = mkdirSync(dir, { recursive: true }) !== undefined;
  if (isFirst) {
    const result = await buildImage(dir).then(
      (image) => ({ image }),
      (error: Error) => ({ failure: error.message }),
    );
    writeFileSync(resultFile, JSON.stringify(result));
  }
  const read = () => JSON.parse(readFileSync(resultFile, 'utf8'));
  const { image, failure } = await eventually(read, { timeoutMs: 900_000, everyMs: 500 });
  if (!image) throw new Error(`The image could not be built: ${failure}`);
  return image;
}

export interface Container {
  command: string[];
  env?: Record<string, string>;
  /** Host paths by their path in the container. */
  mounts?: Record<string, string>;
}

/** Runs a command as a container would, but on the host's network: read-only, not root, with only its own variables. */
export async function runContainer(image: Image, { command, env = {}, mounts = {} }: Container): Promise<Daemon> {
  const node = dirname(image.nodeBin);
  const visible = {
    [node]: node,
    [image.workdir]: join(image.root, image.workdir),
    '/etc/hosts': '/etc/hosts',
    ...mounts,
  };
  const args = [
    ...['--die-with-parent', '--unshare-user', '--uid', image.user, '--dev', '/dev', '--tmpfs', '/tmp'],
    ...['/usr', '/bin', '/lib', '/lib64', '/proc'].flatMap((path) => ['--ro-bind-try', path, path]),
    ...Object.entries(visible).flatMap(([inside, outside]) => ['--ro-bind', outside, inside]),
    ...['--remount-ro', '/', '--chdir', image.workdir, ...command],
  ];
  return daemon(await tool('bwrap'), args, { env: { PATH: `${image.nodeBin}:/usr/bin:/bin`, ...image.env, ...env } });
}

/** Runs a container to its end, which must be a success. */
export async function completeContainer(image: Image, container: Container): Promise<void> {
  const { exited, output } = await runContainer(image, container);
  if ((await exited) !== 0) throw new Error(`${container.command.join(' ')} failed:\n${output()}`);
}
