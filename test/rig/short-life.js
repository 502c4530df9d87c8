import { setFlagsFromString } from 'node:v8';

/**
 * V8's defaults suit a process that lives long and has cores to spare. In the suite, its helper threads would take a
 * fifth of the CPU time, mostly to optimize code that is about to end. The flags are those of Node.js 20.
 */
export function tuneForShortLife() {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString('--no-parallel-scavenge');
  setFlagsFromString('--semi-space-growth-factor=16');
  // A function is optimized after fifteen times the usual work.
  setFlagsFromString('--interrupt-budget=1000000');
}
