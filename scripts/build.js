// Brings a checkout up to date: `npm ci`, `nest build`, then the dashboard. A step whose output is current is skipped.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const changedSince = (output, inputs) => Math.max(...inputs.map(changedAt)) > changedAt(output);
const filesIn = (folder) =>
  statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder, { recursive: true }).map((name) => join(folder, name))
    : [];
const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });
const runNode = (script, ...args) => run(process.execPath, join('node_modules', script), ...args);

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

// Nest compiles the apps and libs, and the parts of test/ that the benchmarks use.
const { filenames } = JSON.parse(readFileSync('nest-cli.json', 'utf8')).compilerOptions.builder.options;
const sources = filenames
  .flatMap((path) => [path, ...filesIn(path)])
  .filter((path) => path.endsWith('.ts') && !/\.(spec|d)\.ts$|^apps\/dashboard\//.test(path));
const outputs = new Set(sources.map((source) => join('dist', source.replace(/\.ts$/, '.js'))));

// Nest leaves the output of a deleted source behind, and a migration that is left behind would still run.
for (const path of ['dist/apps', 'dist/libs', 'dist/bench', 'dist/test'].flatMap(filesIn))
  if (path.endsWith('.js') && !outputs.has(path)) rmSync(path);

// Nest does not touch an output that comes out the same, so this file's time says when the last build began.
const STAMP = 'dist/.built';
if (
  changedSince(STAMP, [...sources, '.swcrc', 'nest-cli.json', 'tsconfig.build.json']) ||
  ![...outputs].every(existsSync)
) {
  const began = new Date();
  runNode('@nestjs/cli/bin/nest.js', 'build', '--silent');
  writeFileSync(STAMP, '');
  utimesSync(STAMP, began, began);
}

if (changedSince('dist/dashboard/index.html', ['apps/dashboard', 'libs/client'].flatMap(filesIn))) {
  console.error('Building the dashboard…');
  runNode('vite/bin/vite.js', 'build', 'apps/dashboard', '--logLevel', 'warn');
}

// Declarations of the libs that the package exports. Only a package needs them, and tsc is slow.
if (process.argv.includes('--types')) runNode('typescript/bin/tsc', '-p', 'scripts/tsconfig.types.json');
