// Access to the modules inside kafkajs, which its package does not export.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Loads a module by its path below `kafkajs/src`. */
export const internal = <Module>(path: string) => require(`kafkajs/src/${path}`) as Module;

/** Swaps what a module exports. A module that has required it already keeps the original. */
export function replace<Part>(path: string, replacement: (original: Part) => unknown): void {
  const file = require.resolve(`kafkajs/src/${path}`);
  const original = require(file) as Part;
  require.cache[file]!.exports = replacement(original);
}
