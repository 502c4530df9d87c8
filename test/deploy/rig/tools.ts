import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_DIR } from '../../../apps/cli/src/local/paths.js';
import { execute, program, type ExecuteOptions } from '../../rig/index.js';

const JAEGER = 'github.com/jaegertracing/jaeger/cmd/jaeger';
const JAEGER_VERSION = 'v1.75.0';

const PACKAGES = {
  helm: { conda: ['kubernetes-helm'] },
  kubectl: { conda: ['kubernetes-client'] },
  'kube-apiserver': { conda: ['kubernetes-server'] },
  etcd: { conda: ['etcd'] },
  'docker-compose': { conda: ['docker-compose'] },
  prometheus: { conda: ['prometheus'] },
  promtool: { debian: ['prometheus'], conda: ['prometheus'] },
  bwrap: { debian: ['bubblewrap'], conda: ['bubblewrap'] },
  go: { conda: ['go'] },
  git: { debian: ['git'], conda: ['git'] },
};

export const tool = (name: keyof typeof PACKAGES): Promise<string> => program(name, PACKAGES[name]);

/** Runs a program that must succeed, and gives its standard output. */
export async function succeed(command: string, args: string[], options?: ExecuteOptions): Promise<string> {
  const { code, stdout, stderr } = await execute(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} ended with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

/** Built from its makers' source, once: the packaged versions are too old to take OTLP. */
export async function jaeger(): Promise<string> {
  const cwd = join(CACHE_DIR, `jaeger-${JAEGER_VERSION}`);
  const binary = join(cwd, 'jaeger');
  if (existsSync(binary)) return binary;
  const go = await tool('go');
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  await succeed(go, ['mod', 'init', 'tools'], { cwd });
  await succeed(go, ['get', '-tool', `${JAEGER}@${JAEGER_VERSION}`], { cwd });
  await succeed(go, ['build', '-ldflags=-s -w', '-o', binary, JAEGER], { cwd });
  return binary;
}
