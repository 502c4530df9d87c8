// The suite starts `cartwire` hundreds of times, and much of each start goes into finding and compiling modules. So it
// runs a compiled bundle of the build and its libraries, which is neither tree-shaken nor minified.
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CARTWIRE_BIN, PACKAGE_DIR } from '../../dist/apps/cli/src/local/paths.js';
import { execute } from '../../dist/test/rig/execute.js';

const DIR = join(PACKAGE_DIR, 'dist/bundle');
const BUNDLE = join(DIR, 'cartwire.js');
const MAIN = join(PACKAGE_DIR, 'dist/apps/cli/src/main.js');
const CODE_CACHE = new URL('code-cache.js', import.meta.url).href;
const SHORT_LIFE = new URL('short-life.js', import.meta.url).href;

// A change of V8's flags voids the caches, so it comes after the command's code has loaded.
const LAUNCHER = `import { requireWithCodeCaches } from ${JSON.stringify(CODE_CACHE)};
import { tuneForShortLife } from ${JSON.stringify(SHORT_LIFE)};
if (process.argv[2] === 'serve') setImmediate(tuneForShortLife);
await requireWithCodeCaches(${JSON.stringify(join(DIR, 'main.cjs'))}).finished;
`;

/** These have native code, are reached into by path, or are large and seldom loaded. */
const EXTERNAL = /^(@node-rs\/|lz4-napi|snappy|ssh2|amqplib|@aws-sdk\/|aws-msk-)/;

/** A module that looks for files from where it lies must find the same ones. */
const keepModuleUrls = {
  name: 'keep-module-urls',
  transform: {
    filter: { code: 'import.meta.url' },
    handler: (code, path) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path).href)),
  },
};

/** kafkajs is patched through `require`, and an external import would be hoisted above the patches. */
const requireKafkajsInPlace = {
  name: 'require-kafkajs-in-place',
  resolveId: { filter: { id: /^kafkajs$/ }, handler: () => '\0kafkajs' },
  load: {
    filter: { id: /^.kafkajs$/ },
    handler: () => `import { createRequire } from 'node:module';
      export default createRequire(${JSON.stringify(CARTWIRE_BIN)})('kafkajs');`,
  },
};

/** Only CommonJS can come from a code cache. It cannot await at its top level, so the launcher does. */
const exportLastStatement = {
  name: 'export-last-statement',
  transform: (code, path) =>
    path === MAIN ? code.replace(/^try \{.*/ms, 'export const finished = (async () => { $& })();') : null,
};

/** In a process of its own, since a cache holds only for the flags of V8 under which it was made. */
async function compile() {
  const input = `(await import(${JSON.stringify(CODE_CACHE)})).writeCodeCaches(${JSON.stringify(DIR)});`;
  const { code, stderr } = await execute(process.execPath, ['--input-type=module'], { input });
  if (code !== 0) throw new Error(`Cannot compile the bundle:\n${stderr}`);
}

const changedAt = (path) => statSync(resolve(PACKAGE_DIR, path)).ctimeMs;

/** Gives the path of a bundled `bin/cartwire.js`, which is made again after each build. */
export async function bundleCartwire() {
  const inputs = ['dist/.built', 'package-lock.json', 'test/rig/bundle.js', 'test/rig/code-cache.js'];
  if (existsSync(BUNDLE) && inputs.every((input) => changedAt(input) < changedAt(BUNDLE))) return BUNDLE;
  const { build } = await import('rolldown');
  await build({
    input: MAIN,
    platform: 'node',
    tsconfig: false,
    treeshake: false,
    external: EXTERNAL,
    plugins: [keepModuleUrls, requireKafkajsInPlace, exportLastStatement],
    // It warns of each optional library of Nest and TypeORM that is not installed.
    logLevel: 'silent',
    output: {
      dir: DIR,
      cleanDir: true,
      format: 'cjs',
      strict: true,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
      keepNames: true,
      strictExecutionOrder: true,
      comments: false,
    },
  });
  await compile();
  writeFileSync(BUNDLE, LAUNCHER);
  return BUNDLE;
}
