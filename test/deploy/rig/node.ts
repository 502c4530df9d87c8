import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CACHE_DIR, PACKAGE_DIR } from '../../../apps/cli/src/local/paths.js';
import { execute } from '../../rig/execute.js';
import { program } from '../../rig/program.js';

/** The folder of a Node.js from conda-forge that has the version of a base image, such as `node:24-bookworm-slim`. */
export async function nodeBinOf(baseImage: string): Promise<string> {
  const version = /^node:(\d[\d.]*)/.exec(baseImage)?.[1];
  if (!version) throw new Error(`The base image ${baseImage} names no version of Node.js`);
  const hasVersion = async (path: string) =>
    `${(await execute(path, ['-v'])).stdout.trim()}.`.startsWith(`v${version}.`);
  const node = await program('node', {
    title: `Node.js ${version}`,
    conda: [`nodejs=${version}`],
    // A container is given the whole installation, so it must be one that holds nothing else.
    accepts: async (path) => path.startsWith(CACHE_DIR) && (await hasVersion(path)),
  });
  return dirname(node);
}

/** The base image of the Dockerfile's last stage, which is the one that ships. */
export function shippedBaseImage(): string {
  const stages = readFileSync(join(PACKAGE_DIR, 'Dockerfile'), 'utf8').matchAll(/^FROM (\S+)/gm);
  return [...stages].at(-1)![1]!;
}
