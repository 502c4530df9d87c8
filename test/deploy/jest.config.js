import base from '../../jest.config.js';

export default {
  ...base,
  rootDir: '../..',
  testMatch: ['**/test/deploy/*.check.ts'],
  // A first run installs its tools, and builds Jaeger.
  testTimeout: 900_000,
  maxWorkers: 2,
};
