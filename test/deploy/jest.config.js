import base from '../../jest.config.js';

// These checks run the services as they are shipped.
process.env.CARTWIRE_TEST_BUNDLE = '';

export default {
  ...base,
  rootDir: '../..',
  testMatch: ['**/test/deploy/*.check.ts'],
  // A first run installs its tools, and builds Jaeger.
  testTimeout: 900_000,
  maxWorkers: 2,
};
