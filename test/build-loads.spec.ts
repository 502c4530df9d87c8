// Most tests run the services from a bundle, which would hide an import that Node.js itself cannot load.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cleanEnv, execute, PACKAGE_DIR } from './rig/index.js';

const modulesIn = (folder: string) =>
  readdirSync(join(PACKAGE_DIR, folder), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.js') && !path.endsWith('src/main.js'))
    .map((path) => pathToFileURL(join(PACKAGE_DIR, folder, path)).href);

test('every module of the build loads in Node.js, also those that a service loads only when it needs them', async () => {
  const modules = ['dist/apps', 'dist/libs'].flatMap(modulesIn);
  const entries = modules.filter((url) => url.endsWith('src/start.js'));
  expect(entries).toHaveLength(5);
  const input = [...entries, ...modules].map((url) => `await import(${JSON.stringify(url)});`).join('\n');
  const { code, stderr } = await execute(process.execPath, ['--input-type=module'], { input, env: cleanEnv() });
  expect({ code, stderr }).toMatchObject({ code: 0 });
});
