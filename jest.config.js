export default {
  testMatch: ['**/*.spec.ts'],
  testPathIgnorePatterns: ['/node_modules/', '/dist/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: {
    '^#(client|contracts|database|kafka|receiver|runtime|shops|webhook)$': '<rootDir>/libs/$1/src/index.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  testEnvironment: '<rootDir>/test/rig/environment.js',
  globalSetup: './test/rig/global-setup.js',
  globalTeardown: './test/rig/global-teardown.js',
  // Most tests wait for servers, so three files at a time are quicker even on two cores.
  maxWorkers: 3,
  testSequencer: './test/rig/sequencer.js',
  testTimeout: 180_000,
};
