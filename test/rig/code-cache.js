// Node.js 20 keeps no compiled code between processes, so the bundle has V8's code cache beside each of its chunks.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const cacheOf = (chunk) => `${chunk}.cache`;

export function writeCodeCaches(dir) {
  for (const chunk of readdirSync(dir).map((name) => join(dir, name))) {
    const source = readFileSync(chunk, 'utf8');
    // Code from a cache cannot import, so such a chunk is left to Node.js.
    if (/\bimport\(/.test(source)) continue;
    // V8 would compile, and so cache, no function before its first call.
    setFlagsFromString('--no-lazy');
    const script = new Script(Module.wrap(source), { filename: chunk });
    setFlagsFromString('--lazy');
    writeFileSync(cacheOf(chunk), script.createCachedData());
  }
}

/** A cache that V8 refuses, as it does under other flags, only costs the time to compile. */
export function requireWithCodeCaches(entry) {
  const require = createRequire(entry);
  const loadPlainly = require.extensions['.js'];
  require.extensions['.cjs'] = (module, filename) => {
    if (!existsSync(cacheOf(filename))) return loadPlainly(module, filename);
    const cachedData = readFileSync(cacheOf(filename));
    const script = new Script(Module.wrap(readFileSync(filename, 'utf8')), { filename, cachedData });
    script.runInThisContext()(module.exports, createRequire(filename), module, filename, dirname(filename));
  };
  return require(entry);
}
