// Brings a checkout up to date: dependencies, then dist/. Each step is skipped while its output is current.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) =>
  existsSync(folder) ? readdirSync(folder, { recursive: true }).map((name) => join(folder, name)) : [];
const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });

const packagesIn = (lockFile) => (existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {});

function dependenciesAreCurrent() {
  // A linked folder belongs to whoever linked it, and `npm ci` would empty it.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional, devOptional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional || devOptional),
  );
}

if (!dependenciesAreCurrent()) {
  console.error('Installing dependencies…');
  run(
    'npm',
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--loglevel=error',
    '--no-audit',
    '--no-fund',
    '--no-dry-run',
    '--no-global',
  );
}

const { transformFile } = await import('@swc/core');
const isSource = (path) => path.endsWith('.ts') && !/\.(spec|d)\.ts$|^apps\/dashboard\//.test(path);
const RECORDED_SHOP = ['test/shops/listing-shop.ts', 'test/shop-day/recording.ts'];
// The benchmarks use the tests' rig and a recorded shop.
const sources = [...['apps', 'libs', 'bench', 'test/rig'].flatMap(filesIn), ...RECORDED_SHOP].filter(isSource);
const outputOf = (source) => join('dist', source.replace(/\.ts$/, '.js'));

const outputs = new Set(sources.map(outputOf));
for (const path of ['dist/apps', 'dist/libs', 'dist/bench', 'dist/test'].flatMap(filesIn))
  if (path.endsWith('.js') && !outputs.has(path)) rmSync(path);

await Promise.all(
  sources
    .filter((source) => changedAt(source) > changedAt(outputOf(source)))
    .map(async (source) => {
      const { code } = await transformFile(source);
      mkdirSync(dirname(outputOf(source)), { recursive: true });
      writeFileSync(outputOf(source), code);
    }),
);

if (
  ['apps/dashboard', 'libs/client']
    .flatMap(filesIn)
    .some((path) => changedAt(path) > changedAt('dist/dashboard/index.html'))
) {
  console.error('Building the dashboard…');
  run(process.execPath, 'node_modules/vite/bin/vite.js', 'build', 'apps/dashboard', '--logLevel', 'warn');
}

// Declarations of the libs that the package exports. Only a package needs them, and tsc is slow.
if (process.argv.includes('--types'))
  run(process.execPath, 'node_modules/typescript/bin/tsc', '-p', 'scripts/tsconfig.types.json');
