// The suite starts `cartwire` hundreds of times, and much of each start goes into finding and reading modules. So it
// runs a bundle of the build and its libraries, which is neither tree-shaken nor minified.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CARTWIRE_BIN, PACKAGE_DIR } from '../../dist/apps/cli/src/local/paths.js';

const DIR = join(PACKAGE_DIR, 'dist/bundle');
const BUNDLE = join(DIR, 'cartwire.js');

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

const changedAt = (path) => statSync(path).ctimeMs;

/** Gives the path of a bundled `bin/cartwire.js`, which is made again after each build. */
export async function bundleCartwire() {
  const inputs = ['dist/.built', 'package-lock.json', 'test/rig/bundle.js'].map((path) => join(PACKAGE_DIR, path));
  if (existsSync(BUNDLE) && inputs.every((input) => changedAt(input) < changedAt(BUNDLE))) return BUNDLE;
  const { build } = await import('rolldown');
  await build({
    input: CARTWIRE_BIN,
    platform: 'node',
    tsconfig: false,
    treeshake: false,
    external: EXTERNAL,
    plugins: [keepModuleUrls, requireKafkajsInPlace],
    // It warns of each optional library of Nest and TypeORM that is not installed.
    logLevel: 'silent',
    output: { dir: DIR, cleanDir: true, keepNames: true, strictExecutionOrder: true, comments: false },
  });
  return BUNDLE;
}
