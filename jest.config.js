export default {
  testMatch: ['**/*.spec.ts'],
  testPathIgnorePatterns: ['/node_modules/', '/dist/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: {
    '^#(contracts|database|kafka|receiver|runtime|shops|webhook)$': '<rootDir>/libs/$1/src/index.ts',
    '^(\\.{1,2}/.*)\\.js$': '$1',
  },
  globalSetup: './test/rig/global-setup.js',
  globalTeardown: './test/rig/global-teardown.js',
  testTimeout: 60_000,
};
